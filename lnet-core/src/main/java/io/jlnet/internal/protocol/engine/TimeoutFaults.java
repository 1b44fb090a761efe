package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;

/** Says how far a transfer had come when its time was up. */
final class TimeoutFaults {
    private TimeoutFaults() {}

    static Fault findingSource(long timeoutNanos) {
        return new Fault(
                Reason.TIMED_OUT, after(timeoutNanos) + " while finding the interface that routes to the peer");
    }

    static Fault lookingUp(long timeoutNanos, Nid named, Fault miss) {
        return new Fault(
                Reason.TIMED_OUT,
                after(timeoutNanos) + " while looking up " + named.hostName() + " again: " + miss.detail(),
                miss.diagnosis());
    }

    static Fault onPath(long timeoutNanos, Message request, boolean sending, boolean receiving) {
        if (receiving) {
            return new Fault(Reason.TIMED_OUT, after(timeoutNanos) + " while the message was being answered");
        }
        Fault obstacle = request.local().link().waitReason(request.peer);
        if (obstacle != null) {
            return new Fault(Reason.TIMED_OUT, after(timeoutNanos) + ": " + obstacle.detail(), obstacle.diagnosis());
        }
        if (sending) {
            return new Fault(Reason.TIMED_OUT, after(timeoutNanos) + " while the message was still being sent");
        }
        return new Fault(
                Reason.TIMED_OUT,
                "no answer within " + Timeouts.describe(timeoutNanos)
                        + "; a peer does not report a request that it drops",
                unanswered(request));
    }

    private static String after(long timeoutNanos) {
        return "timed out after " + Timeouts.describe(timeoutNanos);
    }

    private static Diagnosis unanswered(Message request) {
        return Diagnosis.of(
                Reason.TIMED_OUT.code(),
                "the request was sent on a connection to " + request.peer + ", so the handshake is not at fault",
                "if " + request.header.destination + " still answers a ping, allow more time, and check that it expects"
                        + " the request; if only large messages fail, give the path one MTU");
    }
}

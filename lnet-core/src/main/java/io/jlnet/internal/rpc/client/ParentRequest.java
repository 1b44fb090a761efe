package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.Cancellation;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Request;
import org.jspecify.annotations.Nullable;

/** The request that a call is made on behalf of, which caps its deadline and passes on its cancel. */
final class ParentRequest {
    final Request request;

    private final Cancellation cancellation;
    private @Nullable Runnable listener;

    ParentRequest(Request request) {
        if (!(request instanceof Cancellation.Source source)) {
            throw new IllegalArgumentException(
                    "a call can only be made on behalf of a request that a handler was given");
        }
        this.request = request;
        this.cancellation = source.cancellation();
    }

    long nanosLeft(long now) {
        return cancellation.deadline - now;
    }

    /** Follows the request during one send. Returns false, having aborted the call, if the request is over. */
    boolean follow(Client client, CallState call) {
        long use = call.uses.latest();
        Runnable onLoop = () -> {
            // At the deadline the call times out by itself, with a message that says more.
            if (call.uses.isUnderWay(use) && call.attempts.isOpen() && nanosLeft(client.loop.nanoTime()) > 0) {
                abort(call);
            }
        };
        listener = () -> {
            try {
                client.loop.execute(onLoop);
            } catch (IllegalStateException e) {
                // The node is closing, and ends the call.
            }
        };
        if (nanosLeft(client.loop.nanoTime()) <= 0) {
            call.attempts.abort(Reason.TIMED_OUT, "the request that the call is made for has no time left");
        } else if (cancellation.add(listener)) {
            return true;
        } else {
            abort(call);
        }
        return false;
    }

    private static void abort(CallState call) {
        call.attempts.abort(Reason.CANCELLED, "the request that the call is made for was cancelled");
    }

    void unfollow() {
        if (listener != null) {
            cancellation.remove(listener);
        }
    }
}

package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.stream.LongStream;

/** A server's state for one client instance. If it is evicted, that client sees a restart of the server. */
final class ClientSession extends Linked<ClientSession> {
    final long client;
    final long incarnation;
    /** In order of arrival, which is nearly that of their ids. */
    final LinkedQueue<Execution> executions = new LinkedQueue<>();

    /** The client's revision of the protocol. */
    int revision;

    long watermark;
    /** A call up to this id that has no record may still have been executed. */
    long forgottenUpTo;

    int running;
    /** Rises whenever answers to parked calls are given up for the client to ask for. */
    int parkEpoch;

    /** The return path of its latest request. */
    final ReturnPath path = new ReturnPath();

    /** When the client was last heard from, in the ticks and the disconnect count of {@link Leases}. */
    long heardAtTick;

    long heardAfterDisconnect;

    ClientSession(long client, long incarnation) {
        this.client = client;
        this.incarnation = incarnation;
    }

    /** Call only once the server takes no more requests. */
    Goaway goaway() {
        LongStream.Builder mayHaveRun = LongStream.builder();
        for (Execution each = executions.peek(); each != null; each = each.next()) {
            if (!each.isAnswered() || each.status != ReplyStatus.BUSY) {
                mayHaveRun.add(each.id);
            }
        }
        return Goaway.of(
                Math.max(forgottenUpTo, watermark - 1), mayHaveRun.build().toArray());
    }
}

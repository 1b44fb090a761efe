package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.stream.LongStream;

/** What a server remembers of one client instance. To forget it is, for that client, the same as a restart. */
final class ClientSession extends Linked<ClientSession> {
    final long client;
    final long incarnation;
    /** In order of arrival, which is nearly that of their ids. */
    final LinkedQueue<Execution> executions = new LinkedQueue<>();

    long watermark;
    /** A call up to this id that is not remembered may have been executed. */
    long forgottenUpTo;

    int running;
    /** That of its latest request. */
    final ReturnPath path = new ReturnPath();

    /** When it was last heard, as {@link Leases} counts. */
    long heardAtTick;

    long heardAfterLoss;

    ClientSession(long client, long incarnation) {
        this.client = client;
        this.incarnation = incarnation;
    }

    /** For a server that takes no more requests. */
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

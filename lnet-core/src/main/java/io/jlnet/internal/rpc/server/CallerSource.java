package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.UnfinishedPulls;
import io.jlnet.internal.rpc.wire.RpcHeader;
import java.util.ArrayList;
import java.util.List;

/**
 * How much of a caller's source is ready, and the pulls that wait for more. A piece that waits has sent no GET, so it
 * holds up no connection and cannot be taken for lost. On the loop.
 */
final class CallerSource {
    final UnfinishedPulls pulls = new UnfinishedPulls();

    private final List<BulkTransfer> waiting = new ArrayList<>(0);
    private long ready;

    CallerSource(RpcHeader request) {
        ready = readyIn(request);
    }

    private static long readyIn(RpcHeader message) {
        return message.kind == RpcHeader.READY
                ? message.bulkLength
                : message.fields.getLong(RpcHeader.READY_FIELD, Long.MAX_VALUE);
    }

    /** Returns whether the bytes before an offset are ready. If not, the pull is resumed when there are more. */
    boolean isReady(long end, BulkTransfer pull) {
        if (end > ready && !waiting.contains(pull)) {
            waiting.add(pull);
        }
        return end <= ready;
    }

    /** Takes a READY or another copy of the request, which may have been overtaken. */
    void onMessage(RpcHeader message) {
        long told = readyIn(message);
        if (told > ready) {
            ready = told;
            List<BulkTransfer> resumed = List.copyOf(waiting);
            waiting.clear();
            resumed.forEach(BulkTransfer::start);
        }
    }
}

package io.jlnet.o2ib.internal.connection;

import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.wire.Layout;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection's receive buffers, posted in batches. */
final class ReceiveRing {
    private final Verbs verbs;
    private final ReceiveBatch batch;
    private final QueuePairResources qpResources;
    private final long tag;
    private final int[] free;
    private int freeCount;
    private int posted;

    ReceiveRing(LinkResources resources, QueuePairResources qpResources, long tag) {
        this.verbs = resources.control.verbs;
        this.batch = resources.receiveBatch;
        this.qpResources = qpResources;
        this.tag = tag;
        this.free = IntStream.range(0, qpResources.buffers()).toArray();
        this.freeCount = free.length;
    }

    static int offsetOf(int buffer) {
        return buffer * Layout.MAX_MESSAGE;
    }

    /** Marks a buffer for the next {@link #post}. */
    void recycle(int buffer) {
        free[freeCount++] = buffer;
    }

    /** Returns false if the device refused. */
    boolean post() {
        return freeCount == 0 || postBefore(null) == 0;
    }

    /**
     * Posts the free receive buffers, and then the sends that return credits for them. Returns how many sends the
     * device accepted, or a negative number if it refused a receive.
     */
    int postBefore(@Nullable SendBatch sends) {
        int beyond;
        do {
            fillBatch();
            int accepted = verbs.post(qpResources.queuePair().handle(), batch, freeCount == 0 ? sends : null);
            posted += Math.min(accepted, batch.count());
            beyond = accepted - batch.count();
        } while (beyond == 0 && freeCount > 0);
        return beyond;
    }

    private void fillBatch() {
        MemoryRegion region = qpResources.messages().region;
        batch.clear();
        while (freeCount > 0 && batch.count() < ReceiveBatch.CAPACITY) {
            int buffer = free[--freeCount];
            batch.add(
                    tag | ConnectionTable.RECEIVE | buffer,
                    region.address() + offsetOf(buffer),
                    Layout.MAX_MESSAGE,
                    region.localKey());
        }
    }

    void onCompletion() {
        posted--;
    }

    boolean isDrained() {
        return posted == 0;
    }
}

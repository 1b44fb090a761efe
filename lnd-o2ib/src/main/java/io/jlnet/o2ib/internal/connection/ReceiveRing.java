package io.jlnet.o2ib.internal.connection;

import io.jlnet.o2ib.internal.device.Endpoint;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.wire.Layout;
import java.util.stream.IntStream;

/** A connection's receive buffers, posted in batches. */
final class ReceiveRing {
    private final Verbs verbs;
    private final ReceiveBatch batch;
    private final Endpoint endpoint;
    private final long tag;
    private final int[] free;
    private int freeCount;
    private int posted;

    ReceiveRing(Rail rail, Endpoint endpoint, long tag) {
        this.verbs = rail.control.verbs;
        this.batch = rail.receiveBatch;
        this.endpoint = endpoint;
        this.tag = tag;
        this.free = IntStream.range(0, endpoint.buffers()).toArray();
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
        MemoryRegion region = endpoint.messages().region;
        while (freeCount > 0) {
            batch.clear();
            while (freeCount > 0 && batch.count() < ReceiveBatch.CAPACITY) {
                int buffer = free[--freeCount];
                batch.add(
                        tag | ConnectionTable.RECEIVE | buffer,
                        region.address() + offsetOf(buffer),
                        Layout.MAX_MESSAGE,
                        region.localKey());
            }
            int accepted = verbs.postReceives(endpoint.queuePair().handle(), batch);
            posted += accepted;
            if (accepted < batch.count()) {
                return false;
            }
        }
        return true;
    }

    void onCompletion() {
        posted--;
    }

    boolean isDrained() {
        return posted == 0;
    }
}

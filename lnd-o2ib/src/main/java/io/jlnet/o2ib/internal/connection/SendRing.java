package io.jlnet.o2ib.internal.connection;

import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.wire.Layout;
import org.jspecify.annotations.Nullable;

/**
 * A connection's send queue and send buffers, both used in order. The last request of a batch is signalled, and
 * a completion retires all before it.
 */
final class SendRing {
    /** The most requests that one step of a transfer adds. */
    private static final int STEP = 2;

    final WriteWindow window = new WriteWindow();

    private final ReceiveRing receives;
    private final SendBatch batch;
    private final long tag;
    private final int inlineBytes;
    private final MemoryRegion region;
    private final MessageSpace space;
    /** For each work request, the object to notify of its completion. */
    private final @Nullable Object[] owners;

    private final boolean[] holdsBuffer;
    private final int[] writeBytes;
    private int oldest;
    private int used;
    private int lastPosted = -1;
    private boolean flushed;

    SendRing(LinkResources resources, QueuePairResources qpResources, ReceiveRing receives, long tag) {
        this.receives = receives;
        this.batch = resources.sendBatch;
        this.tag = tag;
        this.inlineBytes = qpResources.queuePair().capacity().inlineBytes();
        this.region = qpResources.messages().region;
        this.space = new MessageSpace(qpResources.buffers() * Layout.MAX_MESSAGE, qpResources.buffers());
        this.owners = new Object[qpResources.sends()];
        this.holdsBuffer = new boolean[owners.length];
        this.writeBytes = new int[owners.length];
    }

    /** Begins a batch, which no other connection may use until {@link #post}. */
    void begin() {
        batch.clear();
    }

    boolean hasRoom() {
        return used + STEP <= owners.length && space.hasRoom();
    }

    boolean isBatchFull() {
        return batch.count() + STEP > SendBatch.CAPACITY;
    }

    SendBatch batch() {
        return batch;
    }

    /** Takes a slot for a request that the caller adds to the {@link #batch}, and returns its work id. */
    long claim(@Nullable Object owner) {
        return claim(owner, false);
    }

    private long claim(@Nullable Object owner, boolean withBuffer) {
        int index = indexOf(used++);
        owners[index] = owner;
        holdsBuffer[index] = withBuffer;
        writeBytes[index] = 0;
        return tag | index;
    }

    /** Records the size of the RDMA write that was just added. */
    void countWrite(int bytes) {
        writeBytes[indexOf(used - 1)] = bytes;
        window.onPosted(bytes);
    }

    /** Returns where to write the message for the next {@link #send}. */
    int messageOffset() {
        return space.offset();
    }

    void send(int size, @Nullable Object owner) {
        batch.addSend(
                claim(owner, true), size <= inlineBytes, region.address() + messageOffset(), size, region.localKey());
        space.take(size);
    }

    /** Posts the free receives and the batch, and begins another. Returns false if the device refused any. */
    boolean post() {
        int count = batch.count();
        if (count == 0) {
            return receives.post();
        }
        batch.signalLast();
        int accepted = receives.postBefore(batch);
        if (accepted > 0) {
            lastPosted = indexOf(used - count + accepted - 1);
        }
        batch.clear();
        return accepted == count;
    }

    /** Returns how many work requests a completion retires. */
    int completedBy(int index) {
        return index >= oldest ? index - oldest + 1 : index + owners.length - oldest + 1;
    }

    /** Frees the oldest slot, and returns its owner. */
    @Nullable
    Object retire() {
        Object owner = owners[oldest];
        owners[oldest] = null;
        window.onCompleted(writeBytes[oldest]);
        if (holdsBuffer[oldest]) {
            space.freeOldest();
        }
        oldest = indexOf(1);
        used--;
        return owner;
    }

    /** A request failed or was flushed. Its slot and all later ones stay in use. */
    void onFailed(int index) {
        flushed |= index == lastPosted;
    }

    boolean isEmpty() {
        return used == 0;
    }

    boolean isDrained() {
        return used == 0 || flushed;
    }

    private int indexOf(int position) {
        int index = oldest + position;
        return index >= owners.length ? index - owners.length : index;
    }
}

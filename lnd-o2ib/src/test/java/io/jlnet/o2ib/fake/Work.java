package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import java.nio.ByteBuffer;

/** A work request, and then its completion. Pooled, so that the fabric does not hide a driver's own allocations. */
final class Work {
    static final int RECEIVE = -1;

    final long[] addresses = new long[SendBatch.MAX_SGES];
    final int[] lengths = new int[SendBatch.MAX_SGES];
    final int[] keys = new int[SendBatch.MAX_SGES];
    final ByteBuffer inlineBytes = ByteBuffer.allocate(1024);

    FakeQueuePair queuePair;
    long id;
    int operation;
    int flags;
    long address;
    int key;
    int sges;
    long window;
    long region;
    long bindLength;

    int status;
    int received;
    /** The send slots that polling this completion frees: its own and those of unsignalled work before it. */
    int slots;

    void readSend(ByteBuffer records, int at) {
        id = records.getLong(at + SendBatch.ID);
        operation = records.getInt(at + SendBatch.OPERATION);
        flags = records.getInt(at + SendBatch.FLAGS);
        address = records.getLong(at + SendBatch.ADDRESS);
        key = records.getInt(at + SendBatch.KEY);
        sges = records.getInt(at + SendBatch.SGE_COUNT);
        window = records.getLong(at + SendBatch.BIND_WINDOW);
        region = records.getLong(at + SendBatch.BIND_REGION);
        bindLength = records.getLong(at + SendBatch.BIND_LENGTH);
        for (int i = 0; i < Math.min(sges, SendBatch.MAX_SGES); i++) {
            int sge = at + SendBatch.SGES + i * SendBatch.SGE_SIZE;
            addresses[i] = records.getLong(sge + SendBatch.SGE_ADDRESS);
            lengths[i] = records.getInt(sge + SendBatch.SGE_LENGTH);
            keys[i] = records.getInt(sge + SendBatch.SGE_KEY);
        }
    }

    void readReceive(ByteBuffer records, int at) {
        id = records.getLong(at + ReceiveBatch.ID);
        operation = RECEIVE;
        flags = 0;
        sges = 1;
        addresses[0] = records.getLong(at + ReceiveBatch.ADDRESS);
        lengths[0] = records.getInt(at + ReceiveBatch.LENGTH);
        keys[0] = records.getInt(at + ReceiveBatch.KEY);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    long length() {
        long total = 0;
        for (int i = 0; i < sges; i++) {
            total += Integer.toUnsignedLong(lengths[i]);
        }
        return total;
    }

    /** Returns the region that a piece lies in, or null if its key does not allow it. */
    FakeRegion regionOf(int sge) {
        return queuePair.fabric.findByKey(keys[sge]) instanceof FakeRegion found
                        && found.key == keys[sge]
                        && found.domain == queuePair.domain
                        && found.covers(addresses[sge], lengths[sge])
                ? found
                : null;
    }

    /** A card reads an empty piece as one of 2 GiB. */
    boolean piecesAreValid() {
        for (int i = 0; i < sges; i++) {
            if (regionOf(i) == null || (lengths[i] == 0 && queuePair.fabric.profile.isCard())) {
                return false;
            }
        }
        return true;
    }

    /** Copies the pieces now. The processor does that, by address, so keys do not matter. */
    boolean captureInline() {
        int at = 0;
        for (int i = 0; i < sges; i++) {
            FakeRegion source = regionOf(i) != null ? regionOf(i) : regionAt(addresses[i], lengths[i]);
            if (source == null) {
                return false;
            }
            inlineBytes.put(at, source.memory, source.offsetOf(addresses[i]), lengths[i]);
            at += lengths[i];
        }
        return true;
    }

    void copyTo(FakeRegion sink, long sinkAddress) {
        int at = sink.offsetOf(sinkAddress);
        if (has(SendBatch.INLINE)) {
            sink.memory.put(at, inlineBytes, 0, (int) length());
            return;
        }
        for (int i = 0; i < sges; i++) {
            FakeRegion source = regionOf(i);
            sink.memory.put(at, source.memory, source.offsetOf(addresses[i]), lengths[i]);
            at += lengths[i];
        }
    }

    private FakeRegion regionAt(long from, int length) {
        return queuePair.fabric.live(FakeRegion.class).stream()
                .filter(found -> found.host == queuePair.host && found.covers(from, length))
                .findFirst()
                .orElse(null);
    }
}

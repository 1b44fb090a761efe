package io.jlnet.o2ib.internal.verbs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Flat records in host order and outside the heap, which cross to or from the shim in one call. */
public abstract class Batch {
    public static final int CAPACITY = 64;

    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

    public final ByteBuffer records;
    /** Where the records are, or 0. Only the native verbs use it, to look the address up just once. */
    public long nativeAddress;

    /** Packs two adjacent 32-bit fields into one word, since a buffer's checks cost more than its stores. */
    static long pair(int first, int second) {
        return LITTLE_ENDIAN
                ? Integer.toUnsignedLong(first) | (long) second << 32
                : Integer.toUnsignedLong(second) | (long) first << 32;
    }

    Batch(int recordSize) {
        records = ByteBuffer.allocateDirect(CAPACITY * recordSize).order(ByteOrder.nativeOrder());
    }
}

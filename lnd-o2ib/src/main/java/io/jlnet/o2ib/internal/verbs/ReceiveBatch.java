package io.jlnet.o2ib.internal.verbs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Buffers for a receive queue, as flat records in host order that the shim turns into work requests. */
public final class ReceiveBatch {
    public static final int CAPACITY = 64;

    public static final int ID = 0;
    public static final int ADDRESS = 8;
    public static final int LENGTH = 16;
    public static final int KEY = 20;
    public static final int RECORD_SIZE = 24;

    public final ByteBuffer records =
            ByteBuffer.allocateDirect(CAPACITY * RECORD_SIZE).order(ByteOrder.nativeOrder());
    /** Where the records are, or 0. Only the native verbs use it, to look the address up just once. */
    public long nativeAddress;

    private int count;

    public int count() {
        return count;
    }

    public void clear() {
        count = 0;
    }

    public void add(long id, long address, int length, int localKey) {
        int at = count++ * RECORD_SIZE;
        records.putLong(at + ID, id)
                .putLong(at + ADDRESS, address)
                .putInt(at + LENGTH, length)
                .putInt(at + KEY, localKey);
    }
}

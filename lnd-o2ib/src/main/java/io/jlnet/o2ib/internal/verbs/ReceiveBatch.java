package io.jlnet.o2ib.internal.verbs;

/** Buffers for a receive queue, which the shim turns into work requests. */
public final class ReceiveBatch extends Batch {

    public static final int ID = 0;
    public static final int ADDRESS = 8;
    public static final int LENGTH = 16;
    public static final int KEY = 20;
    public static final int RECORD_SIZE = 24;

    private int count;

    public ReceiveBatch() {
        super(RECORD_SIZE);
    }

    public int count() {
        return count;
    }

    public void clear() {
        count = 0;
    }

    public void add(long id, long address, int length, int localKey) {
        int at = count++ * RECORD_SIZE;
        records.putLong(at + ID, id).putLong(at + ADDRESS, address).putLong(at + LENGTH, pair(length, localKey));
    }
}

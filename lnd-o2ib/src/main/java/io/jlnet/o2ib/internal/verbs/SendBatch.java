package io.jlnet.o2ib.internal.verbs;

import java.nio.ByteBuffer;

/** Work for a send queue, which the shim turns into work requests. */
public final class SendBatch extends Batch {
    public static final int MAX_SGES = 8;

    public static final int SEND = 0;
    public static final int WRITE = 1;
    public static final int BIND = 2;
    public static final int INVALIDATE = 3;

    public static final int SIGNALLED = 1;
    public static final int INLINE = 2;

    public static final int ID = 0;
    public static final int OPERATION = 8;
    public static final int FLAGS = 12;
    /** The remote address of a write, or the first byte that a bind opens. */
    public static final int ADDRESS = 16;
    /** The remote key of a write, the new key of a bind, or the key to invalidate. */
    public static final int KEY = 24;

    public static final int SGE_COUNT = 28;
    public static final int BIND_WINDOW = 32;
    public static final int BIND_REGION = 40;
    public static final int BIND_LENGTH = 48;
    public static final int SGES = 64;

    public static final int SGE_ADDRESS = 0;
    public static final int SGE_LENGTH = 8;
    public static final int SGE_KEY = 12;
    public static final int SGE_SIZE = 16;
    public static final int RECORD_SIZE = SGES + MAX_SGES * SGE_SIZE;

    private int count;
    private int last;
    private int sges;

    public SendBatch() {
        super(RECORD_SIZE);
    }

    public int count() {
        return count;
    }

    public void clear() {
        count = 0;
    }

    /** Adds a send of one piece of memory. */
    public void addSend(long id, boolean inline, long address, int length, int localKey) {
        add(id, SEND, inline ? INLINE : 0, 1);
        putSge(0, address, length, localKey);
    }

    public void addSend(long id, boolean inline) {
        add(id, SEND, inline ? INLINE : 0);
    }

    public void addWrite(long id, long remoteAddress, int remoteKey) {
        add(id, WRITE, 0).putLong(last + ADDRESS, remoteAddress).putInt(last + KEY, remoteKey);
    }

    /** Opens a range of a region to remote writes, under a new key and at the region's own addresses. */
    public void addBind(long id, MemoryWindow window, int key, MemoryRegion region, long address, int length) {
        add(id, BIND, 0)
                .putLong(last + ADDRESS, address)
                .putInt(last + KEY, key)
                .putLong(last + BIND_WINDOW, window.handle())
                .putLong(last + BIND_REGION, region.handle())
                .putLong(last + BIND_LENGTH, length);
    }

    public void addInvalidate(long id, int key) {
        add(id, INVALIDATE, 0).putInt(last + KEY, key);
    }

    /** Adds local bytes to the last send or write. */
    public void addSge(long address, int length, int localKey) {
        putSge(sges, address, length, localKey);
        records.putInt(last + SGE_COUNT, ++sges);
    }

    private void putSge(int index, long address, int length, int localKey) {
        int at = last + SGES + index * SGE_SIZE;
        records.putLong(at + SGE_ADDRESS, address).putLong(at + SGE_LENGTH, pair(length, localKey));
    }

    /** Asks for a completion of the last record. */
    public void signalLast() {
        records.putInt(last + FLAGS, records.getInt(last + FLAGS) | SIGNALLED);
    }

    private ByteBuffer add(long id, int operation, int flags) {
        return add(id, operation, flags, 0);
    }

    private ByteBuffer add(long id, int operation, int flags, int sgeCount) {
        last = count++ * RECORD_SIZE;
        sges = sgeCount;
        return records.putLong(last + ID, id)
                .putLong(last + OPERATION, pair(operation, flags))
                .putLong(last + KEY, pair(0, sgeCount));
    }
}

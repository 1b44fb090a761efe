package io.jlnet.o2ib.internal.verbs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Flat records in host order and outside the heap, which cross to or from the shim in one call. */
public abstract class Batch {
    public static final int CAPACITY = 64;

    public final ByteBuffer records;
    /** Where the records are, or 0. Only the native verbs use it, to look the address up just once. */
    public long nativeAddress;

    Batch(int recordSize) {
        records = ByteBuffer.allocateDirect(CAPACITY * recordSize).order(ByteOrder.nativeOrder());
    }
}

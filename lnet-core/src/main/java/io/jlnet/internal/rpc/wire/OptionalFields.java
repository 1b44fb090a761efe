package io.jlnet.internal.rpc.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The fields between a header and its body, reusable: each a type byte, a 16-bit length and a value. */
public final class OptionalFields {
    /** The most bytes of all fields together. */
    public static final int MAX_SIZE = 1024 - RpcHeader.SIZE;
    /** The bytes that a field takes besides its value. */
    public static final int OVERHEAD = 3;

    private final ByteBuffer bytes = ByteBuffer.allocate(MAX_SIZE).order(ByteOrder.LITTLE_ENDIAN);
    private int size;

    public int size() {
        return size;
    }

    public void putLong(int type, long value) {
        bytes.putLong(add(type, Long.BYTES), value);
    }

    /** Adds the remaining bytes, and leaves their position alone. */
    public void put(int type, ByteBuffer value) {
        bytes.put(add(type, value.remaining()), value, value.position(), value.remaining());
    }

    private int add(int type, int length) {
        if (length > MAX_SIZE - size - OVERHEAD) {
            throw new IllegalArgumentException("optional fields have at most " + MAX_SIZE + " bytes");
        }
        bytes.put(size, (byte) type).putShort(size + 1, (short) length);
        size += OVERHEAD + length;
        return size - length;
    }

    public long getLong(int type, long ifAbsent) {
        int at = find(type);
        return at < 0 || lengthAt(at) != Long.BYTES ? ifAbsent : bytes.getLong(at + OVERHEAD);
    }

    /** Returns a little-endian view of the first field of a type, valid until the header's next use. */
    public @Nullable ByteBuffer get(int type) {
        int at = find(type);
        return at < 0 ? null : bytes.slice(at + OVERHEAD, lengthAt(at)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A field that is cut short ends the search. */
    private int find(int type) {
        for (int at = 0; at + OVERHEAD <= size && at + OVERHEAD + lengthAt(at) <= size; at += OVERHEAD + lengthAt(at)) {
            if (Byte.toUnsignedInt(bytes.get(at)) == type) {
                return at;
            }
        }
        return -1;
    }

    private int lengthAt(int at) {
        return Short.toUnsignedInt(bytes.getShort(at + 1));
    }

    void clear() {
        size = 0;
    }

    void encode(ByteBuffer to, int at) {
        if (size > 0) {
            to.put(at, bytes, 0, size);
        }
    }

    void decode(ByteBuffer from, int at, int length) {
        size = Math.min(length, MAX_SIZE);
        if (size > 0) {
            bytes.put(0, from, at, size);
        }
    }
}

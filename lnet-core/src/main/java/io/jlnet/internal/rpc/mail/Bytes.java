package io.jlnet.internal.rpc.mail;

import java.nio.ByteBuffer;

/** A reusable copy of a body, on the heap. It allocates only to grow. */
public final class Bytes {
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Copies the remaining bytes, and leaves the position of their buffer alone. */
    public void set(ByteBuffer from) {
        int length = from.remaining();
        if (bytes.capacity() < length) {
            bytes = ByteBuffer.allocate(Integer.highestOneBit(2 * length - 1));
        }
        bytes.clear().put(0, from, from.position(), length).limit(length);
    }

    /** Returns the copy, from its start, until the next {@link #set}. */
    public ByteBuffer view() {
        return bytes.rewind();
    }

    public int capacity() {
        return bytes.capacity();
    }

    public static ByteBuffer copyOf(ByteBuffer from) {
        return ByteBuffer.allocate(from.remaining()).put(0, from, from.position(), from.remaining());
    }
}

package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.memory.MappedFiles;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A reusable copy of a body, on the heap. It allocates only to grow. */
public final class BodyCopy {
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Copies the remaining bytes, and leaves the position of their buffer alone. */
    public void set(ByteBuffer from) {
        int length = from.remaining();
        if (bytes.capacity() < length) {
            bytes = allocate(Integer.highestOneBit(2 * length - 1));
        }
        copy(from, bytes.clear().limit(length));
    }

    /** Returns the copy, from its start, until the next {@link #set}. */
    public ByteBuffer view() {
        return bytes.rewind();
    }

    public int capacity() {
        return bytes.capacity();
    }

    public static ByteBuffer copyOf(ByteBuffer from) {
        ByteBuffer copy = allocate(from.remaining());
        copy(from, copy);
        return copy;
    }

    /** Returns null at once if the heap has no room for the copy. */
    public static @Nullable ByteBuffer tryCopyOf(ByteBuffer from) {
        try {
            ByteBuffer copy = ByteBuffer.allocate(from.remaining());
            copy(from, copy);
            return copy;
        } catch (OutOfMemoryError e) {
            return null;
        }
    }

    private static ByteBuffer allocate(int length) {
        for (int retries = 0; ; retries++) {
            try {
                return ByteBuffer.allocate(length);
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    private static void copy(ByteBuffer from, ByteBuffer to) {
        if (MappedFiles.isMapping(from)) {
            MappedFiles.copy(from.duplicate(), to.duplicate());
        } else {
            to.put(0, from, from.position(), from.remaining());
        }
    }
}

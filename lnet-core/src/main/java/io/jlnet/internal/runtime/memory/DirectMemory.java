package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;

/** Page-aligned memory outside the heap. The garbage collector frees it, so a stale view can never crash the JVM. */
public final class DirectMemory {
    private static final byte[] ZEROS = new byte[8192];

    private DirectMemory() {}

    /** Zeroes the first bytes of a buffer. */
    public static void wipe(ByteBuffer bytes, int length) {
        for (int at = 0; at < length; at += ZEROS.length) {
            bytes.put(at, ZEROS, 0, Math.min(ZEROS.length, length - at));
        }
    }

    public static ByteBuffer allocate(int length, Pages pages) throws LnetException {
        try {
            return ByteBuffer.allocateDirect((int) pages.roundUp(length) + pages.size())
                    .alignedSlice(pages.size())
                    .slice(0, length);
        } catch (OutOfMemoryError e) {
            throw new LnetException(
                    Reason.OUT_OF_MEMORY,
                    "cannot allocate " + length + " bytes of direct memory; raise -XX:MaxDirectMemorySize",
                    e);
        }
    }
}

package io.jlnet.internal.runtime.memory;

import java.nio.ByteBuffer;

/**
 * The unit in which the kernel pins memory, and counts it against the locked-memory limit.
 *
 * @param size a power of two; 64 KiB on many aarch64 and ppc64le hosts
 */
public record Pages(int size) {
    public static final Pages OF_4_KIB = new Pages(4 << 10);

    /** Returns what pinning takes for memory that starts on a page boundary. */
    public long roundUp(long bytes) {
        return (bytes + size - 1) & -size;
    }

    /** Returns what pinning takes for part of a direct buffer: every page that it touches, those at both ends too. */
    public long spanned(ByteBuffer memory, int offset, int length) {
        return roundUp((long) memory.alignmentOffset(offset, size) + length);
    }
}

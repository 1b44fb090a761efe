package io.jlnet.internal.runtime.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One contiguous piece of a {@link Memory}. Where a file is behind it, access throws {@code UncheckedIOException}. */
public abstract sealed class Segment permits BufferSegment, FileSegment {
    final @Nullable Lease lease;
    private final int length;

    Segment(int length, @Nullable Lease lease) {
        this.length = length;
        this.lease = lease;
    }

    public final int length() {
        return length;
    }

    /** Returns the registered region that this lies in, or null if RDMA must copy it. */
    public @Nullable Region region() {
        return null;
    }

    public int regionOffset() {
        return 0;
    }

    abstract Segment slice(int offset, int count);

    /** Returns what it was cut from, which its slices share; see {@link Overlap}. */
    abstract Object origin();

    abstract long originOffset();

    abstract boolean isReadOnly();

    /** Returns whether its bytes can go away, with the file that holds them. */
    abstract boolean isFileBacked();

    /** Throws if its file has been cut short before an offset. */
    abstract void requireUpTo(int end);

    abstract void copyTo(int offset, ByteBuffer to, int at, int count);

    abstract void copyFrom(int offset, ByteBuffer from, int at, int count);
}

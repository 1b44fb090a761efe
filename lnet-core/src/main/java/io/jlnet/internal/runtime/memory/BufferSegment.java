package io.jlnet.internal.runtime.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Part of a {@link ByteBuffer}. If that maps a file, only system calls touch it; see {@link MappedFiles}. */
public final class BufferSegment extends Segment {
    /** Its position and limit never change, so any thread may use its absolute methods. */
    final ByteBuffer bytes;

    private final ByteBuffer window;
    private final boolean mapped;
    private final @Nullable Region region;
    private final int regionOffset;

    BufferSegment(ByteBuffer bytes, boolean mapped, @Nullable Region region, int regionOffset, @Nullable Lease lease) {
        super(bytes.capacity(), lease);
        this.bytes = bytes;
        this.window = bytes.duplicate();
        this.mapped = mapped;
        this.region = region;
        this.regionOffset = regionOffset;
    }

    /** Takes the remaining bytes of a buffer that no device has pinned. */
    static BufferSegment unpinned(ByteBuffer memory, @Nullable Lease lease) {
        return new BufferSegment(memory.slice(), MappedFiles.isMapping(memory), null, 0, lease);
    }

    @Override
    Segment slice(int offset, int count) {
        return new BufferSegment(bytes.slice(offset, count), mapped, region, regionOffset + offset, lease);
    }

    @Override
    public @Nullable Region region() {
        return region;
    }

    @Override
    public int regionOffset() {
        return regionOffset;
    }

    @Override
    boolean isReadOnly() {
        return bytes.isReadOnly();
    }

    @Override
    boolean isFileBacked() {
        return mapped;
    }

    @Override
    void requireUpTo(int end) {
        if (mapped) {
            MappedFiles.copy(bytes.slice(end - 1, 1), ByteBuffer.allocate(1));
        }
    }

    @Override
    void copyTo(int offset, ByteBuffer to, int at, int count) {
        if (mapped) {
            MappedFiles.copy(bytes.slice(offset, count), to.slice(at, count));
        } else {
            to.put(at, bytes, offset, count);
        }
    }

    @Override
    void copyFrom(int offset, ByteBuffer from, int at, int count) {
        if (mapped) {
            MappedFiles.copy(from.slice(at, count), bytes.slice(offset, count));
        } else {
            bytes.put(offset, from, at, count);
        }
    }

    /** Returns a view of these bytes for one channel call on the loop. The next call moves the same view. */
    public ByteBuffer window(int offset, int count) {
        return window.limit(offset + count).position(offset);
    }
}

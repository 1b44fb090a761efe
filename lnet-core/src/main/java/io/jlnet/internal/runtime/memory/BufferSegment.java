package io.jlnet.internal.runtime.memory;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Part of a {@link ByteBuffer}. If that maps a file, only system calls touch it; see {@link MappedFiles}. */
public final class BufferSegment extends Segment {
    private static final @Nullable ByteBuffer[] NO_WINDOWS = {};

    /** Its position and limit never change, so any thread may use its absolute methods. */
    final ByteBuffer bytes;

    /** One for each thread that has done I/O with it, so that none has to allocate. */
    private volatile @Nullable ByteBuffer[] windows = NO_WINDOWS;

    private final boolean mapped;
    private final @Nullable Region region;
    private final int regionOffset;
    private final Object origin;
    private final int originOffset;

    BufferSegment(ByteBuffer bytes, boolean mapped, @Nullable Region region, int regionOffset, @Nullable Lease lease) {
        this(bytes, mapped, region, regionOffset, lease, bytes, 0);
    }

    private BufferSegment(
            ByteBuffer bytes,
            boolean mapped,
            @Nullable Region region,
            int regionOffset,
            @Nullable Lease lease,
            Object origin,
            int originOffset) {
        super(bytes.capacity(), lease);
        this.origin = bytes.hasArray() ? bytes.array() : origin;
        this.originOffset = bytes.hasArray() ? bytes.arrayOffset() : originOffset;
        this.bytes = bytes;
        this.mapped = mapped;
        this.region = region;
        this.regionOffset = regionOffset;
    }

    /** Takes the remaining bytes of a buffer that no device has pinned. */
    static BufferSegment unpinned(ByteBuffer memory, @Nullable Lease lease) {
        return new BufferSegment(
                memory.slice(), MappedFiles.isMapping(memory), null, 0, lease, memory, memory.position());
    }

    @Override
    Segment slice(int offset, int count) {
        return new BufferSegment(
                bytes.slice(offset, count),
                mapped,
                region,
                regionOffset + offset,
                lease,
                origin,
                originOffset + offset);
    }

    @Override
    Object origin() {
        return origin;
    }

    @Override
    long originOffset() {
        return originOffset;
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

    /**
     * Returns a view of these bytes for one channel call. The next call with the same number moves the same view, so the
     * loop uses 0 and each I/O thread a number of its own.
     */
    public ByteBuffer window(int view, int offset, int count) {
        @Nullable ByteBuffer[] all = windows;
        ByteBuffer window = view < all.length ? all[view] : null;
        return (window != null ? window : addWindow(view)).limit(offset + count).position(offset);
    }

    private synchronized ByteBuffer addWindow(int view) {
        @Nullable ByteBuffer[] all = Arrays.copyOf(windows, Math.max(windows.length, view + 1));
        ByteBuffer window = bytes.duplicate();
        all[view] = window;
        windows = all;
        return window;
    }
}

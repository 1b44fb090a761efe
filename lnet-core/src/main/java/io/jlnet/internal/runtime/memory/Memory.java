package io.jlnet.internal.runtime.memory;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link Buffer}: a list of segments, none of them empty. If it {@link #isFileBacked}, a copy or a check
 * can throw {@link UncheckedIOException}.
 */
public final class Memory implements Buffer {
    public static final Memory EMPTY = new Memory(null, List.of(), null);

    private static final int CHUNK = 64 << 10;

    private final @Nullable Object owner;
    private final Segment[] segments;
    /** Where each segment starts, and last the whole length. */
    private final long[] starts;

    /** The segment, if there is just one, as there mostly is. */
    private final @Nullable Segment only;

    private final @Nullable Lease owned;
    private final boolean readOnly;
    private final boolean fileBacked;

    Memory(@Nullable Object owner, List<Segment> pieces, @Nullable Lease owned) {
        this.owner = owner;
        this.owned = owned;
        this.segments = pieces.stream().filter(piece -> piece.length() > 0).toArray(Segment[]::new);
        this.only = segments.length == 1 ? segments[0] : null;
        this.starts = new long[segments.length + 1];
        boolean anyReadOnly = false;
        boolean anyFileBacked = false;
        for (int i = 0; i < segments.length; i++) {
            starts[i + 1] = starts[i] + segments[i].length();
            anyReadOnly |= segments[i].isReadOnly();
            anyFileBacked |= segments[i].isFileBacked();
        }
        this.readOnly = anyReadOnly;
        this.fileBacked = anyFileBacked;
    }

    /** Wraps the remaining bytes of a buffer, for a node's own use. */
    public static Memory wrap(ByteBuffer bytes) {
        return wrap(null, bytes);
    }

    static Memory wrap(@Nullable Object owner, ByteBuffer bytes) {
        return new Memory(owner, List.of(BufferSegment.unpinned(bytes, null)), null);
    }

    /** Returns the memory behind a caller's buffer, which must come from the given node's {@link Buffers}. */
    public static Memory of(Buffer buffer, Buffers owner) {
        if (requireNonNull(buffer) instanceof Memory memory && (memory.owner == owner || memory.owner == null)) {
            return memory;
        }
        throw new IllegalArgumentException("the buffer was not made by this node");
    }

    @Override
    public long length() {
        return starts[segments.length];
    }

    @Override
    public ByteBuffer bytes() {
        if (segments.length > 1) {
            throw new IllegalStateException("a gathered buffer has no single view; use those of its parts");
        }
        requireOpen();
        return segments.length == 0 ? ByteBuffer.allocate(0) : viewOf(segments[0]);
    }

    private static ByteBuffer viewOf(Segment segment) {
        if (segment instanceof BufferSegment buffer) {
            return buffer.bytes.duplicate();
        }
        throw new IllegalStateException("a file region has no view; use its channel");
    }

    @Override
    public Memory slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, length());
        List<Segment> pieces = new ArrayList<>();
        for (long at = offset, end = offset + length; at < end; ) {
            int index = indexAt(at);
            int count = runAt(index, at, end - at);
            pieces.add(segments[index].slice((int) (at - starts[index]), count));
            at += count;
        }
        Memory part = new Memory(owner, pieces, null);
        part.requireOpen();
        return part;
    }

    @Override
    public void close() {
        if (owned != null) {
            owned.close();
        }
    }

    @Override
    public List<ByteBuffer> views() {
        requireOpen();
        return Arrays.stream(segments).map(Memory::viewOf).toList();
    }

    @Override
    public void addTo(Checksum sum) throws LnetException {
        if (!fileBacked) {
            views().forEach(sum::update);
            return;
        }
        requireOpen();
        try {
            readInChunks(0, length(), sum::update);
        } catch (UncheckedIOException e) {
            throw new LnetException(Reason.BAD_BUFFER, "the buffer cannot be used: " + e.getMessage(), e);
        }
    }

    private void readInChunks(long offset, long length, Consumer<ByteBuffer> reader) {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK, length));
        for (long done = 0; done < length; done += CHUNK) {
            int count = (int) Math.min(CHUNK, length - done);
            copyTo(offset + done, chunk.clear(), 0, count);
            reader.accept(chunk.limit(count));
        }
    }

    /** Returns whether any of it is a file region or a mapped file. */
    public boolean isFileBacked() {
        return fileBacked;
    }

    /** Throws if a file that holds part of a range has been cut short. */
    public void requirePresent(long offset, int length) {
        for (int i = indexAt(offset); fileBacked && length > 0 && starts[i] < offset + length; i++) {
            segments[i].requireUpTo((int) (Math.min(starts[i + 1], offset + length) - starts[i]));
        }
    }

    /** Reads a range, only to throw if that fails. */
    public void requireReadable(long offset, int length) {
        readInChunks(offset, length, chunk -> {});
    }

    @Override
    public boolean isOpen() {
        boolean open = owned == null || owned.isOpen();
        for (Segment segment : segments) {
            open &= segment.lease == null || segment.lease.isOpen();
        }
        return open;
    }

    void requireOpen() {
        if (!isOpen()) {
            throw closed();
        }
    }

    static IllegalStateException closed() {
        return new IllegalStateException("the buffer is closed");
    }

    @Nullable
    Lease onlyLease() {
        return only == null ? null : only.lease;
    }

    List<Segment> segments() {
        return List.of(segments);
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    /** Returns the index of the segment that holds the byte at an offset. */
    public int indexAt(long offset) {
        if (only != null) {
            return 0;
        }
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }

    public Segment segment(int index) {
        return segments[index];
    }

    /** Returns the offset of a segment's first byte. */
    public long startOf(int index) {
        return starts[index];
    }

    /** Returns how many of the wanted bytes from an offset on lie in the segment that holds that offset. */
    public int runAt(int index, long offset, long wanted) {
        return (int) Math.min(wanted, starts[index + 1] - offset);
    }

    /** Returns {@link BufferSegment#window} over as many of the wanted bytes (at least 1) as are contiguous. */
    public ByteBuffer window(int view, long offset, int wanted) {
        int index = indexAt(offset);
        return ((BufferSegment) segments[index])
                .window(view, (int) (offset - starts[index]), runAt(index, offset, wanted));
    }

    /** Copies out of this memory. Positions stay as they are. */
    public void copyTo(long offset, ByteBuffer to, int at, int length) {
        if (only != null && length > 0) {
            only.copyTo((int) offset, to, at, length);
            return;
        }
        for (int done = 0; done < length; ) {
            int index = indexAt(offset + done);
            int count = runAt(index, offset + done, length - done);
            segments[index].copyTo((int) (offset + done - starts[index]), to, at + done, count);
            done += count;
        }
    }

    /** Copies into this memory. Positions stay as they are. */
    public void copyFrom(long offset, ByteBuffer from, int at, int length) {
        if (only != null && length > 0) {
            only.copyFrom((int) offset, from, at, length);
            return;
        }
        for (int done = 0; done < length; ) {
            int index = indexAt(offset + done);
            int count = runAt(index, offset + done, length - done);
            segments[index].copyFrom((int) (offset + done - starts[index]), from, at + done, count);
            done += count;
        }
    }

    /** Copies from another memory into this one. */
    public void copyFrom(long offset, Memory from, long at, int length) {
        for (int done = 0; done < length; ) {
            int index = from.indexAt(at + done);
            int count = from.runAt(index, at + done, length - done);
            if (from.segments[index] instanceof BufferSegment source && !source.isFileBacked()) {
                copyFrom(offset + done, source.bytes, (int) (at + done - from.starts[index]), count);
            } else {
                ByteBuffer chunk = ByteBuffer.allocate(Math.min(count, CHUNK));
                count = chunk.capacity();
                from.copyTo(at + done, chunk, 0, count);
                copyFrom(offset + done, chunk, 0, count);
            }
            done += count;
        }
    }

    /**
     * Keeps a range from being reused until {@link #release}.
     *
     * @throws IllegalStateException if its owner has closed it
     */
    public void retain(long offset, long length) {
        for (int i = indexAt(offset); length > 0 && starts[i] < offset + length; i++) {
            Lease lease = segments[i].lease;
            if (lease != null && !lease.tryRetain()) {
                release(offset, starts[i] - offset);
                throw closed();
            }
        }
    }

    public void release(long offset, long length) {
        for (int i = indexAt(offset); length > 0 && starts[i] < offset + length; i++) {
            Lease lease = segments[i].lease;
            if (lease != null) {
                lease.release();
            }
        }
    }
}

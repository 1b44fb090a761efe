package io.jlnet.internal.memory;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one kind of {@link Buffer}: a list of segments, none of them empty. */
public final class Memory implements Buffer {
    public static final Memory EMPTY = new Memory(null, List.of(), null);

    private final @Nullable Object owner;
    private final Segment[] segments;
    /** Where each segment starts, and last the whole length. */
    private final long[] starts;

    private final @Nullable Lease owned;
    private final boolean readOnly;

    Memory(@Nullable Object owner, List<Segment> pieces, @Nullable Lease owned) {
        this.owner = owner;
        this.owned = owned;
        this.segments = pieces.stream().filter(piece -> piece.length() > 0).toArray(Segment[]::new);
        this.starts = new long[segments.length + 1];
        boolean anyReadOnly = false;
        for (int i = 0; i < segments.length; i++) {
            starts[i + 1] = starts[i] + segments[i].length();
            anyReadOnly |= segments[i].bytes.isReadOnly();
        }
        this.readOnly = anyReadOnly;
    }

    /** Wraps the remaining bytes of a buffer, for a node's own use. */
    public static Memory wrap(ByteBuffer bytes) {
        return wrap(null, bytes);
    }

    static Memory wrap(@Nullable Object owner, ByteBuffer bytes) {
        return new Memory(owner, List.of(new Segment(bytes.slice(), null, 0, null)), null);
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
        return segments.length == 0 ? ByteBuffer.allocate(0) : segments[0].bytes.duplicate();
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
        return Arrays.stream(segments).map(segment -> segment.bytes.duplicate()).toList();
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

    private static IllegalStateException closed() {
        return new IllegalStateException("the buffer is closed");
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
        if (segments.length == 1) {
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

    /** Returns {@link Segment#window} over as many of the wanted bytes (at least 1) as are contiguous. */
    public ByteBuffer window(long offset, int wanted) {
        int index = indexAt(offset);
        return segments[index].window((int) (offset - starts[index]), runAt(index, offset, wanted));
    }

    /** Copies out of this memory. Positions stay as they are. */
    public void copyTo(long offset, ByteBuffer to, int at, int length) {
        for (int done = 0; done < length; ) {
            int index = indexAt(offset + done);
            int count = runAt(index, offset + done, length - done);
            to.put(at + done, segments[index].bytes, (int) (offset + done - starts[index]), count);
            done += count;
        }
    }

    /** Copies into this memory. Positions stay as they are. */
    public void copyFrom(long offset, ByteBuffer from, int at, int length) {
        for (int done = 0; done < length; ) {
            int index = indexAt(offset + done);
            int count = runAt(index, offset + done, length - done);
            segments[index].bytes.put((int) (offset + done - starts[index]), from, at + done, count);
            done += count;
        }
    }

    /** Copies from another memory into this one. */
    public void copyFrom(long offset, Memory from, long at, int length) {
        for (int done = 0; done < length; ) {
            int index = from.indexAt(at + done);
            int count = from.runAt(index, at + done, length - done);
            copyFrom(offset + done, from.segments[index].bytes, (int) (at + done - from.starts[index]), count);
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

package io.jlnet.internal.runtime.memory;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;

/** Part of a file, read and written by position. */
public final class FileSegment extends Segment {
    private static final int MAX_LENGTH = 1 << 30;
    private static final long MAX_REGION_LENGTH = 1L << 47;

    private final FileChannel channel;
    private final long position;
    private final boolean readOnly;
    private final boolean withinSize;

    private FileSegment(FileChannel channel, long position, int length, boolean readOnly, boolean withinSize) {
        super(length, null);
        this.channel = channel;
        this.position = position;
        this.readOnly = readOnly;
        this.withinSize = withinSize;
    }

    static List<Segment> of(FileChannel channel, long position, long length) {
        if (position < 0 || length < 0 || length > MAX_REGION_LENGTH || position + length < 0) {
            throw new IllegalArgumentException(
                    "a file region has up to 128 TiB within a file, not " + length + " bytes at " + position);
        }
        boolean readOnly;
        boolean withinSize;
        try {
            readOnly = isReadOnly(channel);
            withinSize = position + length <= channel.size();
        } catch (IOException e) {
            throw new IllegalArgumentException("the file cannot be used: " + e, e);
        }
        List<Segment> segments = new ArrayList<>();
        for (long at = 0; at < length; at += MAX_LENGTH) {
            segments.add(new FileSegment(
                    channel, position + at, (int) Math.min(MAX_LENGTH, length - at), readOnly, withinSize));
        }
        return segments;
    }

    /**
     * The read rejects append mode, in which Linux ignores a write's position. The unaligned position rejects O_DIRECT,
     * which cannot move pieces of arbitrary size.
     */
    private static boolean isReadOnly(FileChannel channel) throws IOException {
        try {
            channel.read(ByteBuffer.allocate(0), 1);
            channel.write(ByteBuffer.allocate(0), 1);
            return false;
        } catch (NonWritableChannelException e) {
            return true;
        } catch (NonReadableChannelException e) {
            throw new IllegalArgumentException("a file region's channel must be open for reading", e);
        }
    }

    /** A transfer stops at the file's size, and some files, such as /dev/zero, can be read beyond that. */
    public boolean canTransfer() {
        return withinSize;
    }

    /** Returns how many bytes the target has taken. */
    public int transferTo(int offset, int count, WritableByteChannel target) throws IOException {
        return (int) channel.transferTo(position + offset, count, target);
    }

    @Override
    Segment slice(int offset, int count) {
        return new FileSegment(channel, position + offset, count, readOnly, withinSize);
    }

    @Override
    Object origin() {
        return channel;
    }

    @Override
    long originOffset() {
        return position;
    }

    @Override
    boolean isReadOnly() {
        return readOnly;
    }

    @Override
    boolean isFileBacked() {
        return true;
    }

    @Override
    void requireUpTo(int end) {
        copyTo(end - 1, ByteBuffer.allocate(1), 0, 1);
    }

    @Override
    void copyTo(int offset, ByteBuffer to, int at, int count) {
        try {
            for (ByteBuffer part = to.slice(at, count); part.hasRemaining(); ) {
                if (channel.read(part, position + offset + part.position()) < 0) {
                    throw new EOFException("it ends at byte " + channel.size() + ", before the region does");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("its file cannot be read: " + e, e);
        }
    }

    @Override
    void copyFrom(int offset, ByteBuffer from, int at, int count) {
        try {
            for (ByteBuffer part = from.slice(at, count); part.hasRemaining(); ) {
                channel.write(part, position + offset + part.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("its file cannot be written: " + e, e);
        }
    }
}

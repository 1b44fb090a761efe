package io.jlnet.socket.internal.wire;

import io.jlnet.internal.protocol.wire.Header;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** The frame header. Buffers are little-endian, and {@code swapped} says that the sender is not. */
public final class FrameHeader {
    /** The frame header alone, which is the whole of a NOOP. */
    public static final int SIZE = 24;
    /** The most that precedes a message's payload. */
    public static final int MAX_HEADERS_SIZE = SIZE + Header.LARGE_SIZE;

    public static final int NOOP = 0xc0;
    public static final int MESSAGE = 0xc1;
    /** The value in the acknowledgement cookie that marks a keepalive. */
    public static final long KEEPALIVE = 1;

    private static final int CHECKSUM = 4;
    private static final int REQUEST_COOKIE = 8;
    private static final int ACK_COOKIE = 16;

    private FrameHeader() {}

    /** Returns the size of what precedes a message's payload. */
    public static int headersSize(boolean largeNids) {
        return SIZE + (largeNids ? Header.LARGE_SIZE : Header.SIZE);
    }

    public static void encode(ByteBuffer to, int at, int type, long requestCookie, long ackCookie) {
        // The type's upper half is the checksum, 0 for none.
        to.putLong(at, type).putLong(at + REQUEST_COOKIE, requestCookie).putLong(at + ACK_COOKIE, ackCookie);
    }

    public static int type(ByteBuffer from, int at, boolean swapped) {
        return word(from, at, swapped);
    }

    public static int checksum(ByteBuffer from, int at, boolean swapped) {
        return word(from, at + CHECKSUM, swapped);
    }

    public static long requestCookie(ByteBuffer from, int at, boolean swapped) {
        return cookie(from, at + REQUEST_COOKIE, swapped);
    }

    public static long ackCookie(ByteBuffer from, int at, boolean swapped) {
        return cookie(from, at + ACK_COOKIE, swapped);
    }

    private static int word(ByteBuffer from, int at, boolean swapped) {
        return swapped ? Integer.reverseBytes(from.getInt(at)) : from.getInt(at);
    }

    private static long cookie(ByteBuffer from, int at, boolean swapped) {
        return swapped ? Long.reverseBytes(from.getLong(at)) : from.getLong(at);
    }

    /** Starts a sum with a frame's headers, in which it zeroes the checksum field. */
    public static void startSum(CRC32 sum, ByteBuffer from, int at, int size) {
        sum.reset();
        addToSum(sum, from.putInt(at + CHECKSUM, 0), at, size);
    }

    public static void addToSum(CRC32 sum, ByteBuffer from, int at, int size) {
        int position = from.position();
        int limit = from.limit();
        sum.update(from.limit(at + size).position(at));
        from.limit(limit).position(position);
    }

    /** socklnd leaves out CRC-32's final inversion. */
    public static int valueOf(CRC32 sum) {
        return ~(int) sum.getValue();
    }
}

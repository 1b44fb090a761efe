package io.jlnet.internal.stream;

import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;

/** The header of a stream's message, as docs/streams.md lays it out. Reusable. */
final class Frame {
    static final int PORTAL = 60;

    /** "jlstream", so that a node without streams leaves a program's own use of the portal alone. */
    static final long MATCH_BITS = 0x6a6c73747265616dL;

    /** The key of a REFUSE from a node that has not started streams. */
    static final long NOT_STARTED = 1;

    static final int SIZE = 64;
    static final int VERSION = 1;

    /** The most bytes in a DATA frame. */
    static final int MAX_DATA = 32 << 10;

    /** How far past what the peer has read a DATA frame may reach. Anything further is offered. */
    static final int DATA_WINDOW = 128 << 10;

    /** The most DATA, OFFER and FIN frames of a stream that are unacknowledged. */
    static final int MAX_SEGMENTS = 64;

    static final int OPEN = 1;
    static final int ACCEPT = 2;
    static final int ACK = 3;
    static final int PROBE = 4;
    static final int DATA = 5;
    static final int OFFER = 6;
    static final int FIN = 7;
    static final int CLOSE = 8;
    static final int RESET = 9;
    static final int REFUSE = 10;
    static final int UNKNOWN = 11;

    private static final long MAX_OFFSET = 1L << 62;

    int kind;

    /** Of the bytes in DATA or OFFER, and 1 in FIN. */
    int length;

    long to;
    long from;
    long received;
    long known;
    long read;
    long offset;

    /** An OFFER's match bits, or an OPEN's ports. */
    long key;

    Frame start(int newKind, long toId, long fromId) {
        kind = newKind;
        to = toId;
        from = fromId;
        length = 0;
        received = 0;
        known = 0;
        read = 0;
        offset = 0;
        key = 0;
        return this;
    }

    void ports(int toPort, int fromPort) {
        key = toPort | (long) fromPort << 16;
    }

    int toPort() {
        return (int) key & 0xffff;
    }

    int fromPort() {
        return (int) (key >>> 16) & 0xffff;
    }

    /** The buffer is little-endian. */
    void encode(ByteBuffer bytes) {
        bytes.put(0, (byte) VERSION)
                .put(1, (byte) kind)
                .putShort(2, (short) 0)
                .putInt(4, length)
                .putLong(8, to)
                .putLong(16, from)
                .putLong(24, received)
                .putLong(32, known)
                .putLong(40, read)
                .putLong(48, offset)
                .putLong(56, key);
    }

    /** Returns whether the message is a valid frame. The buffer is little-endian. */
    boolean decode(ByteBuffer bytes, int at, int size) {
        if (size < SIZE || bytes.get(at) != VERSION) {
            return false;
        }
        kind = bytes.get(at + 1);
        length = bytes.getInt(at + 4);
        to = bytes.getLong(at + 8);
        from = bytes.getLong(at + 16);
        received = bytes.getLong(at + 24);
        known = bytes.getLong(at + 32);
        read = bytes.getLong(at + 40);
        offset = bytes.getLong(at + 48);
        key = bytes.getLong(at + 56);
        boolean fits = switch (kind) {
            case DATA -> length > 0 && length <= MAX_DATA;
            case OFFER -> length > 0 && length <= Node.MTU;
            case FIN -> length == 1;
            default -> kind >= OPEN && kind <= UNKNOWN && length == 0;
        };
        return fits
                && size == SIZE + (kind == DATA ? length : 0)
                && read >= 0
                && read <= received
                && received <= known
                && offset >= 0
                && offset < MAX_OFFSET;
    }
}

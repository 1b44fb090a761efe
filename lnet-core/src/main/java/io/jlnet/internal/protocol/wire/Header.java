package io.jlnet.internal.protocol.wire;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;

/** The LNet message header, reusable. On the wire it is little-endian, with either 64-bit or {@link LargeNid}s. */
public final class Header {
    public static final int SIZE = 72;
    /** The size with large NIDs. Only the two NIDs differ, and all that follows them moves up. */
    public static final int LARGE_SIZE = 96;
    /** Both halves of the handle have this value in a PUT that wants no ACK. */
    public static final long NO_HANDLE = -1;

    private static final int DESTINATION = 0;
    private static final int SOURCE = 8;
    private static final int DESTINATION_PID = 16;

    private static final int TYPE = 24;

    private static final int HANDLE_NODE = 32;
    private static final int HANDLE_OBJECT = 40;
    private static final int MATCH_BITS = 48;

    public Nid destination = Nid.ANY;
    public Nid source = Nid.ANY;
    public int destinationPid;
    public int sourcePid;
    public MessageType type = MessageType.ACK;
    public int payloadLength;
    /** The first half of the handle by which a response finds its request. */
    public long handleNode;

    public long handleObject;
    public long matchBits;
    public long headerData;
    public int portal;
    /** Unsigned. */
    public int offset;
    /** The sink's length in a GET, and the bytes stored in an ACK. Unsigned. */
    public int length;

    /** Returns whether only {@link #encodeLarge} can write this header. */
    public boolean hasLargeNid() {
        return destination.isLarge() || source.isLarge();
    }

    /** Writes the header into a little-endian buffer. */
    public void encode(ByteBuffer to, int at) {
        to.putLong(at + DESTINATION, destination.toLong()).putLong(at + SOURCE, source.toLong());
        encodeAfterNids(to, at);
    }

    public void encodeLarge(ByteBuffer to, int at) {
        LargeNid.encode(destination, to, at);
        LargeNid.encode(source, to, at + LargeNid.SIZE);
        encodeAfterNids(to, at + LARGE_SIZE - SIZE);
    }

    private void encodeAfterNids(ByteBuffer to, int at) {
        to.putLong(at + DESTINATION_PID, pair(destinationPid, sourcePid))
                .putLong(at + TYPE, pair(type.code, payloadLength))
                .putLong(at + HANDLE_NODE, handleNode)
                .putLong(at + HANDLE_OBJECT, handleObject)
                .putLong(at + MATCH_BITS, type == MessageType.REPLY ? 0 : matchBits);
        long first = 0;
        long second = 0;
        if (type == MessageType.PUT) {
            first = headerData;
            second = pair(portal, offset);
        } else if (type == MessageType.GET) {
            first = pair(portal, offset);
            second = pair(length, 0);
        } else if (type == MessageType.ACK) {
            first = pair(length, 0);
        }
        to.putLong(at + SIZE - 16, first).putLong(at + SIZE - 8, second);
    }

    /** Packs two adjacent fields into one word, since a buffer's bounds checks cost more than its stores. */
    private static long pair(int first, int second) {
        return Integer.toUnsignedLong(first) | (long) second << 32;
    }

    /**
     * Reads a header from a little-endian buffer. A NID that equals the expected one reuses that object, and others are
     * allocated only if they were not seen recently.
     *
     * @return false if the type is unknown or cannot have that payload length, which is fatal to the connection
     */
    public boolean decode(ByteBuffer from, int at, Nid expectedSource, Nid expectedDestination) {
        destination = nid(from.getLong(at + DESTINATION), expectedDestination);
        source = nid(from.getLong(at + SOURCE), expectedSource);
        return decodeAfterNids(from, at);
    }

    /** As {@link #decode}, and also returns false for a malformed NID. */
    public boolean decodeLarge(ByteBuffer from, int at, Nid expectedSource, Nid expectedDestination) {
        Nid to = LargeNid.decode(from, at);
        Nid sender = LargeNid.decode(from, at + LargeNid.SIZE);
        if (to == null || sender == null) {
            return false;
        }
        destination = to.equals(expectedDestination.withoutPort()) ? expectedDestination : to;
        source = sender.equals(expectedSource.withoutPort()) ? expectedSource : sender;
        return decodeAfterNids(from, at + LARGE_SIZE - SIZE);
    }

    private boolean decodeAfterNids(ByteBuffer from, int at) {
        long typeAndLength = from.getLong(at + TYPE);
        MessageType known = MessageType.of((int) typeAndLength);
        if (known == null) {
            return false;
        }
        type = known;
        long pids = from.getLong(at + DESTINATION_PID);
        destinationPid = (int) pids;
        sourcePid = upper(pids);
        payloadLength = upper(typeAndLength);
        handleNode = from.getLong(at + HANDLE_NODE);
        handleObject = from.getLong(at + HANDLE_OBJECT);
        matchBits = from.getLong(at + MATCH_BITS);
        decodeTail(from.getLong(at + SIZE - 16), from.getLong(at + SIZE - 8));
        int mostPayload = known == MessageType.PUT || known == MessageType.REPLY ? Node.MTU : 0;
        return payloadLength >= 0 && payloadLength <= mostPayload;
    }

    private void decodeTail(long first, long second) {
        headerData = 0;
        portal = 0;
        offset = 0;
        length = 0;
        if (type == MessageType.PUT) {
            headerData = first;
            portal = (int) second;
            offset = upper(second);
        } else if (type == MessageType.GET) {
            portal = (int) first;
            offset = upper(first);
            length = (int) second;
        } else if (type == MessageType.ACK) {
            length = (int) first;
        }
    }

    private static int upper(long pair) {
        return (int) (pair >>> 32);
    }

    private static Nid nid(long onWire, Nid expected) {
        return !expected.isLarge() && expected.toLong() == onWire ? expected : RecentNids.of(onWire);
    }

    public void copyFrom(Header other) {
        destination = other.destination;
        source = other.source;
        destinationPid = other.destinationPid;
        sourcePid = other.sourcePid;
        type = other.type;
        payloadLength = other.payloadLength;
        handleNode = other.handleNode;
        handleObject = other.handleObject;
        matchBits = other.matchBits;
        headerData = other.headerData;
        portal = other.portal;
        offset = other.offset;
        length = other.length;
    }

    public boolean wantsAck() {
        return handleNode != NO_HANDLE || handleObject != NO_HANDLE;
    }
}

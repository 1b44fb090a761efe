package io.jlnet.socket.internal.wire;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The hello of versions 2 and 3.
 *
 * @param type as the sender sees the connection; null in a refusal
 */
public record Hello(
        int version,
        Nid source,
        Nid destination,
        int sourcePid,
        int destinationPid,
        long sourceIncarnation,
        long destinationIncarnation,
        @Nullable ConnectionType type) {
    public static final int SIZE = 56;
    public static final int MOST_ADDRESSES = 16;
    public static final int LARGEST_SIZE = SIZE + 4 * MOST_ADDRESSES;
    /** The one version with checksums, and without keepalives and strict types. */
    public static final int V2 = 2;

    public static final int V3 = 3;

    private static final int REFUSAL = -1;
    private static final int SOURCE = 8;
    private static final int DESTINATION = 16;
    private static final int SOURCE_PID = 24;
    private static final int DESTINATION_PID = 28;
    private static final int SOURCE_INCARNATION = 32;
    private static final int DESTINATION_INCARNATION = 40;
    private static final int TYPE = 48;
    private static final int ADDRESS_COUNT = 52;

    public static boolean isKnown(int version) {
        return version == V2 || version == V3;
    }

    public ByteBuffer encode() {
        return ByteBuffer.allocate(SIZE)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, Magic.HELLO.value)
                .putInt(4, version)
                .putLong(SOURCE, source.toLong())
                .putLong(DESTINATION, destination.toLong())
                .putInt(SOURCE_PID, sourcePid)
                .putInt(DESTINATION_PID, destinationPid)
                .putLong(SOURCE_INCARNATION, sourceIncarnation)
                .putLong(DESTINATION_INCARNATION, destinationIncarnation)
                .putInt(TYPE, type == null ? REFUSAL : type.code);
    }

    /** Returns a hello's size with its list of addresses, given its first {@link #SIZE} bytes. */
    public static int wholeSize(ByteBuffer bytes) throws WireException {
        int count = bytes.getInt(ADDRESS_COUNT);
        if (count < 0 || count > MOST_ADDRESSES) {
            throw new WireException("a hello with " + Integer.toUnsignedString(count) + " addresses");
        }
        return SIZE + 4 * count;
    }

    /** Reads a whole hello of a known version, from a buffer in the sender's order. */
    public static Hello decode(ByteBuffer bytes) throws WireException {
        for (int at = SIZE, end = wholeSize(bytes); at < end; at += 4) {
            if (bytes.getInt(at) == 0) {
                throw new WireException("a hello that lists the address 0.0.0.0");
            }
        }
        int code = bytes.getInt(TYPE);
        ConnectionType type = ConnectionType.of(code);
        if (type == null && code != REFUSAL) {
            throw new WireException("a hello with the unknown connection type " + code);
        }
        return new Hello(
                Magic.version(bytes),
                Nid.fromLong(bytes.getLong(SOURCE)),
                Nid.fromLong(bytes.getLong(DESTINATION)),
                bytes.getInt(SOURCE_PID),
                bytes.getInt(DESTINATION_PID),
                bytes.getLong(SOURCE_INCARNATION),
                bytes.getLong(DESTINATION_INCARNATION),
                type);
    }
}

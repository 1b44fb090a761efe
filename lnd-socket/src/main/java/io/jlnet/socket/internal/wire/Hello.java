package io.jlnet.socket.internal.wire;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The hello of versions 2 to 4.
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
    /** The one version with checksums, and without keepalives and strict types. */
    public static final int V2 = 2;

    public static final int V3 = 3;
    /** As version 3, with large NIDs here and in every header. */
    public static final int V4 = 4;
    /**
     * Version 4 under a number that only jlnet knows, for IPv6 from a high port. A kernel with {@code accept=all} fails
     * an assertion on such a connection if it knows the version, and merely refuses it if not.
     */
    public static final int V4_FROM_HIGH_PORT = 0x6a6c0004;

    private static final int REFUSAL = -1;
    private static final int MAX_ADDRESSES = 16;
    private static final int SOURCE = 8;
    // These count from the end of the two NIDs.
    private static final int SOURCE_PID = 0;
    private static final int DESTINATION_PID = 4;
    private static final int SOURCE_INCARNATION = 8;
    private static final int DESTINATION_INCARNATION = 16;
    private static final int TYPE = 24;
    private static final int ADDRESS_COUNT = 28;
    private static final int ADDRESSES = 32;

    public static final int LARGEST_SIZE = Math.max(sizeOf(V4), sizeOf(V3) + 4 * MAX_ADDRESSES);

    public static boolean isKnown(int version) {
        return version == V2 || version == V3 || hasLargeNids(version);
    }

    /** Returns the version that a link speaks unless its peer asks for another. */
    public static int usualFor(Nid self) {
        return self.isLarge() ? V4 : V3;
    }

    public static boolean hasLargeNids(int version) {
        return version == V4 || version == V4_FROM_HIGH_PORT;
    }

    /** Returns a hello's size without its list of addresses. */
    public static int sizeOf(int version) {
        return afterNids(version) + ADDRESSES;
    }

    private static int afterNids(int version) {
        return SOURCE + 2 * NidField.size(hasLargeNids(version));
    }

    /** Returns this hello with its version under the standard number. */
    public Hello standard() {
        return version != V4_FROM_HIGH_PORT
                ? this
                : new Hello(
                        V4,
                        source,
                        destination,
                        sourcePid,
                        destinationPid,
                        sourceIncarnation,
                        destinationIncarnation,
                        type);
    }

    public ByteBuffer encode() {
        boolean large = hasLargeNids(version);
        ByteBuffer to = ByteBuffer.allocate(sizeOf(version)).order(ByteOrder.LITTLE_ENDIAN);
        NidField.put(to, SOURCE, source, large);
        NidField.put(to, SOURCE + NidField.size(large), destination, large);
        int at = afterNids(version);
        return to.putInt(0, Magic.HELLO.value)
                .putInt(4, version)
                .putInt(at + SOURCE_PID, sourcePid)
                .putInt(at + DESTINATION_PID, destinationPid)
                .putLong(at + SOURCE_INCARNATION, sourceIncarnation)
                .putLong(at + DESTINATION_INCARNATION, destinationIncarnation)
                .putInt(at + TYPE, type == null ? REFUSAL : type.code);
    }

    /** Returns a hello's size with its list of addresses, given its first {@link #sizeOf} bytes. */
    public static int wholeSize(ByteBuffer bytes) throws WireException {
        int version = Magic.version(bytes);
        int count = bytes.getInt(afterNids(version) + ADDRESS_COUNT);
        if (count < 0 || count > (hasLargeNids(version) ? 0 : MAX_ADDRESSES)) {
            throw new WireException("a hello with " + Integer.toUnsignedString(count) + " addresses");
        }
        return sizeOf(version) + 4 * count;
    }

    /** Reads a whole hello of a known version, from a buffer in the sender's order. */
    public static Hello decode(ByteBuffer bytes) throws WireException {
        int version = Magic.version(bytes);
        for (int at = sizeOf(version), end = wholeSize(bytes); at < end; at += 4) {
            if (bytes.getInt(at) == 0) {
                throw new WireException("a hello that lists the address 0.0.0.0");
            }
        }
        int at = afterNids(version);
        int code = bytes.getInt(at + TYPE);
        ConnectionType type = ConnectionType.of(code);
        if (type == null && code != REFUSAL) {
            throw new WireException("a hello with the unknown connection type " + code);
        }
        boolean large = hasLargeNids(version);
        return new Hello(
                version,
                NidField.get(bytes, SOURCE, large),
                NidField.get(bytes, SOURCE + NidField.size(large), large),
                bytes.getInt(at + SOURCE_PID),
                bytes.getInt(at + DESTINATION_PID),
                bytes.getLong(at + SOURCE_INCARNATION),
                bytes.getLong(at + DESTINATION_INCARNATION),
                type);
    }
}

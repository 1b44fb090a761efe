package io.jlnet.socket.internal.wire;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The dialler's first bytes, which name the NID that it wants. */
public final class ConnectionRequest {
    public static final int SIZE = 16;

    private static final int LARGE_FORM_SIZE = 28;
    private static final int NID = 8;

    private ConnectionRequest() {}

    /** Returns the size of a request in a version, or 0 if that is unknown. */
    public static int sizeOf(int version) {
        return version == 1 ? SIZE : version == 2 ? LARGE_FORM_SIZE : 0;
    }

    public static ByteBuffer encode(Nid wanted) {
        return ByteBuffer.allocate(SIZE)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(Magic.REQUEST.value)
                .putInt(1)
                .putLong(wanted.toLong())
                .flip();
    }

    /** Returns the answer to a request in an unknown version. */
    public static ByteBuffer versionNotice() {
        return encode(Nid.fromLong(0));
    }

    /** Reads a whole request of a known version, from a buffer in the sender's order. */
    public static Nid decode(ByteBuffer bytes) throws WireException {
        if (Magic.version(bytes) == 1) {
            return Nid.fromLong(bytes.getLong(NID));
        }
        if (bytes.get(NID) != 0) {
            throw new WireException("a request for a NID with a large address");
        }
        // With a 4-byte address, the large form begins with the 64-bit form in network order.
        return Nid.fromLong(bytes.duplicate().order(ByteOrder.BIG_ENDIAN).getLong(NID));
    }
}

package io.jlnet.socket.internal.wire;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The dialler's first bytes, which name the NID that it wants. */
public final class ConnectionRequest {
    private static final int SIZE = 16;
    private static final int LARGE_FORM_SIZE = 28;
    private static final int NID = 8;

    private ConnectionRequest() {}

    /** Returns the size of a request in a version, or 0 if that is unknown. */
    public static int sizeOf(int version) {
        return version == 1 ? SIZE : version == 2 ? LARGE_FORM_SIZE : 0;
    }

    public static ByteBuffer encode(Nid wanted) {
        int version = wanted.isLarge() ? 2 : 1;
        ByteBuffer to = ByteBuffer.allocate(sizeOf(version)).order(ByteOrder.LITTLE_ENDIAN);
        NidField.put(to, NID, wanted, wanted.isLarge());
        return to.putInt(0, Magic.REQUEST.value).putInt(4, version);
    }

    /** Returns the answer to a request in an unknown version. */
    public static ByteBuffer versionNotice() {
        return encode(Nid.fromLong(0));
    }

    /** Reads a whole request of a known version, from a buffer in the sender's order. */
    public static Nid decode(ByteBuffer bytes) throws WireException {
        return NidField.get(bytes, NID, Magic.version(bytes) == 2);
    }
}

package io.jlnet.socket.internal.wire;

import io.jlnet.internal.driver.PortRequest;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The dialler's first bytes, which name the NID that it wants. */
public final class ConnectionRequest {

    /** Version 2 followed by a {@link PortRequest}. A kernel answers it with its version notice, and logs nothing. */
    private static final int WITH_PORTS = 0x6a6c0001;

    private static final int SIZE = 16;
    private static final int LARGE_FORM_SIZE = 28;
    private static final int WITH_PORTS_SIZE = 44;
    private static final int NID = 8;
    private static final int PORT = 28;
    private static final int WANTED_PORT = 30;
    private static final int FLAGS = 32;
    private static final int SECRET = 36;
    private static final int FROM_CLIENT = 1;

    private ConnectionRequest() {}

    /** Returns the size of a request in a version, or 0 if that is unknown. */
    public static int sizeOf(int version) {
        return switch (version) {
            case 1 -> SIZE;
            case 2 -> LARGE_FORM_SIZE;
            case WITH_PORTS -> WITH_PORTS_SIZE;
            default -> 0;
        };
    }

    public static ByteBuffer encode(Nid wanted) {
        return encode(wanted, wanted.isLarge() ? 2 : 1);
    }

    public static ByteBuffer encode(Nid wanted, PortRequest ports) {
        return encode(wanted, WITH_PORTS)
                .putChar(PORT, (char) ports.port())
                .putChar(WANTED_PORT, (char) ports.wantedPort())
                .putInt(FLAGS, ports.fromClient() ? FROM_CLIENT : 0)
                .putLong(SECRET, ports.secret());
    }

    private static ByteBuffer encode(Nid wanted, int version) {
        ByteBuffer to = ByteBuffer.allocate(sizeOf(version)).order(ByteOrder.LITTLE_ENDIAN);
        NidField.put(to, NID, wanted, version != 1);
        return to.putInt(0, Magic.REQUEST.value).putInt(4, version);
    }

    /** Returns the answer to a request in an unknown version. */
    public static ByteBuffer versionNotice() {
        return encode(Nid.fromLong(0));
    }

    /** Reads a whole request of a known version, from a buffer in the sender's order. */
    public static Nid decode(ByteBuffer bytes) throws WireException {
        return NidField.get(bytes, NID, Magic.version(bytes) != 1);
    }

    /** Returns null if a whole request is in one of LNet's own versions. */
    public static @Nullable PortRequest portsOf(ByteBuffer bytes) {
        return Magic.version(bytes) != WITH_PORTS
                ? null
                : new PortRequest(
                        (bytes.getInt(FLAGS) & FROM_CLIENT) != 0,
                        bytes.getChar(PORT),
                        bytes.getChar(WANTED_PORT),
                        bytes.getLong(SECRET));
    }
}

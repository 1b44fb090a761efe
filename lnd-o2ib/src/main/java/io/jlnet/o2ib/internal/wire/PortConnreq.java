package io.jlnet.o2ib.internal.wire;

import io.jlnet.internal.driver.PortRequest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A CONNREQ that carries a {@link PortRequest}, under a version that only jlnet knows. A CONNREQ fills the connection
 * manager's private data, so it goes in the fields that a handshake can do without: the credits, the checksum and the
 * listener's stamp.
 *
 * @param standard the CONNREQ without it
 */
public record PortConnreq(PortRequest ports, ByteBuffer standard) {

    public static final int VERSION = 0x6a12;

    private static final int AT_FROM_CLIENT = Layout.AT_CREDITS;
    private static final int AT_PORT = Layout.AT_CHECKSUM;
    private static final int AT_WANTED_PORT = Layout.AT_CHECKSUM + 2;
    private static final int AT_SECRET = Layout.AT_DESTINATION_STAMP;

    /** Changes a little-endian CONNREQ in place. */
    public static void addTo(byte[] connreq, PortRequest ports) {
        write(ByteBuffer.wrap(connreq).order(ByteOrder.LITTLE_ENDIAN), VERSION, ports);
    }

    private static void write(ByteBuffer to, int version, PortRequest ports) {
        to.putChar(Layout.AT_VERSION, (char) version)
                .put(AT_FROM_CLIENT, (byte) (ports.fromClient() ? 1 : 0))
                .putChar(AT_PORT, (char) ports.port())
                .putChar(AT_WANTED_PORT, (char) ports.wantedPort())
                .putLong(AT_SECRET, ports.secret());
    }

    /** Returns null for any other private data. */
    public static @Nullable PortConnreq decode(ByteBuffer data) {
        ByteBuffer copy = ByteBuffer.allocate(data.remaining())
                .put(data.duplicate())
                .flip()
                .order(ByteOrder.LITTLE_ENDIAN);
        if (copy.limit() < IbType.CONNREQ.size
                || copy.getInt(0) != Layout.MAGIC
                || copy.getChar(Layout.AT_VERSION) != VERSION) {
            return null;
        }
        PortRequest ports = new PortRequest(
                copy.get(AT_FROM_CLIENT) != 0,
                copy.getChar(AT_PORT),
                copy.getChar(AT_WANTED_PORT),
                copy.getLong(AT_SECRET));
        write(copy, Layout.VERSION, new PortRequest(false, 0, 0, 0));
        return new PortConnreq(ports, copy);
    }
}

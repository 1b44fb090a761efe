package io.jlnet.o2ib.internal.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The private data of a rejected connection request.
 *
 * @param incarnation the rejecting side's stamp, or 0
 * @param params its connection parameters, or zeros
 */
public record Rejection(int version, int why, long incarnation, ConnectionParams params) {
    public static final int CONN_RACE = 1;
    public static final int NO_RESOURCES = 2;
    public static final int FATAL = 3;
    public static final int CONN_UNCOMPAT = 4;
    public static final int CONN_STALE = 5;
    public static final int RDMA_FRAGS = 6;
    public static final int MSG_QUEUE_SIZE = 7;
    public static final int INVALID_SRV_ID = 8;
    public static final int EARLY = 9;

    /** Sent before the request has named one of our interfaces. */
    public static final Rejection UNRECOGNISED = new Rejection(Layout.VERSION, FATAL, 0, new ConnectionParams(0, 0));

    private static final int GENERIC_MAGIC = 0x45726963;
    private static final int AT_WHY = 6;
    private static final int AT_INCARNATION = 8;
    private static final int AT_PARAMS = 16;
    private static final int SIZE = 24;

    /** To a {@link PortConnreq} it is in that version, or the dialler would take us for a kernel. */
    public static Rejection unrecognised(boolean withPorts) {
        return withPorts ? new Rejection(PortConnreq.VERSION, FATAL, 0, UNRECOGNISED.params) : UNRECOGNISED;
    }

    public byte[] encode() {
        ByteBuffer to = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);
        to.putInt(Layout.MAGIC).putShort((short) version).put((byte) why).putLong(AT_INCARNATION, incarnation);
        params.write(to, AT_PARAMS);
        return to.array();
    }

    /** Returns null if the data does not come from LNet. */
    public static @Nullable Rejection decode(ByteBuffer data) {
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            ByteBuffer from = data.slice().order(order);
            if (from.remaining() >= AT_INCARNATION
                    && (from.getInt(0) == Layout.MAGIC || from.getInt(0) == GENERIC_MAGIC)) {
                int version = from.getChar(Layout.AT_VERSION);
                int why = Byte.toUnsignedInt(from.get(AT_WHY));
                return version >= Layout.VERSION && from.remaining() >= SIZE
                        ? new Rejection(
                                version, why, from.getLong(AT_INCARNATION), ConnectionParams.read(from, AT_PARAMS))
                        : new Rejection(version, why, 0, new ConnectionParams(0, 0));
            }
        }
        return null;
    }
}

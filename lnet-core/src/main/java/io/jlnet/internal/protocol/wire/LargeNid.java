package io.jlnet.internal.protocol.wire;

import io.jlnet.internal.access.Accessors;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The 20-byte form that holds any NID. It is in network order, whatever the order of the buffer around it. */
public final class LargeNid {
    public static final int SIZE = 20;
    /** The address's length less 4, the net's type and its number. */
    static final int PREFIX_SIZE = 4;

    /** Returns the NID's own array, which must not be changed. */
    private static final Function<Nid, byte[]> ADDRESS = Accessors.of(Nid.class);

    private LargeNid() {}

    public static void encode(Nid nid, ByteBuffer to, int at) {
        to.putLong(at + PREFIX_SIZE, 0).putLong(at + PREFIX_SIZE + 8, 0);
        encodeUnpadded(nid, to, at);
    }

    /** Leaves out the zeros after the address, and returns the number of bytes written. */
    static int encodeUnpadded(Nid nid, ByteBuffer to, int at) {
        byte[] address = ADDRESS.apply(nid);
        int length = address.length;
        to.put(at + PREFIX_SIZE, address);
        int prefix = (length - 4) << 24 | nid.net().type() << 16 | nid.net().number();
        to.putInt(at, to.order() == ByteOrder.BIG_ENDIAN ? prefix : Integer.reverseBytes(prefix));
        return PREFIX_SIZE + length;
    }

    /** Returns null if the address is too long, or is followed by anything but zeros. */
    public static @Nullable Nid decode(ByteBuffer from, int at) {
        int prefix = from.getInt(at);
        long high = from.getLong(at + PREFIX_SIZE);
        long low = from.getLong(at + PREFIX_SIZE + 8);
        return from.order() == ByteOrder.BIG_ENDIAN
                ? RecentNids.of(prefix, high, low)
                : RecentNids.of(Integer.reverseBytes(prefix), Long.reverseBytes(high), Long.reverseBytes(low));
    }
}

package io.jlnet.socket.internal.wire;

import io.jlnet.internal.protocol.wire.LargeNid;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;

/** A NID in a handshake, in the 64-bit or the large form. */
final class NidField {
    private NidField() {}

    static int size(boolean large) {
        return large ? LargeNid.SIZE : Long.BYTES;
    }

    static void put(ByteBuffer to, int at, Nid nid, boolean large) {
        if (large) {
            LargeNid.encode(nid, to, at);
        } else {
            to.putLong(at, nid.toLong());
        }
    }

    static Nid get(ByteBuffer from, int at, boolean large) throws WireException {
        Nid nid = large ? LargeNid.decode(from, at) : Nid.fromLong(from.getLong(at));
        if (nid == null || (nid.isLarge() && nid.address().length != 16)) {
            throw new WireException("a NID whose address is neither IPv4 nor IPv6");
        }
        return nid;
    }
}

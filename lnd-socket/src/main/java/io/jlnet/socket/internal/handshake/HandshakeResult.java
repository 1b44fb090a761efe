package io.jlnet.socket.internal.handshake;

import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;

/**
 * A connection whose handshake is done.
 *
 * @param peer the NID that we know the peer by
 * @param withPorts whether the dialler sent a {@link io.jlnet.internal.driver.PortRequest}, so both ends are jlnet
 * @param hello the peer's
 * @param type as we see the connection
 * @param swapped whether the peer is big-endian
 * @param anonymous whether the peer may know us by this socket rather than by our hello, and so by no other socket
 */
public record HandshakeResult(
        Stream stream,
        Nid peer,
        boolean withPorts,
        Hello hello,
        ConnectionType type,
        boolean swapped,
        boolean dialled,
        boolean anonymous) {
    /** Returns whether message headers use the large-NID format. */
    public boolean hasLargeNids() {
        return Hello.hasLargeNids(hello.version());
    }
}

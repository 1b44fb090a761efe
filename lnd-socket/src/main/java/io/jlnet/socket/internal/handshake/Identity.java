package io.jlnet.socket.internal.handshake;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import org.jspecify.annotations.Nullable;

/** The NID and incarnation that a link puts in every hello. */
public record Identity(Nid nid, long incarnation) {
    Hello hello(int version, Nid peer, long peerIncarnation, @Nullable ConnectionType type) {
        return new Hello(version, nid, peer, Node.PID, 0, incarnation, peerIncarnation, type);
    }
}

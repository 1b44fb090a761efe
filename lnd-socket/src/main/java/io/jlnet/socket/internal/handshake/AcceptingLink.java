package io.jlnet.socket.internal.handshake;

import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;

/** What the acceptor needs of a link. */
public interface AcceptingLink {
    /** The response to a valid hello. */
    enum Decision {
        ACCEPT,
        /** Tell the dialler to try again. */
        REFUSE,
        /** Close without a reply, which a dialler takes as final. The link has counted and logged why. */
        FORBID
    }

    Identity identity();

    /** Returns whether a node at an address, on this link's net, is on the allow-list. */
    boolean allows(Endpoint from);

    /** Returns the NID to know a dialler by that has sent LNet's own handshake. */
    Nid nameOfDialler(Hello hello, Endpoint from);

    /** Judges a hello. {@code withPorts} is as in {@link HandshakeResult}. */
    Decision decide(Nid dialler, boolean withPorts, Hello hello, ConnectionType type, Endpoint from);

    /** Takes over a connection for which {@link #decide} has just returned {@code ACCEPT}. */
    void adopt(HandshakeResult handshake);

    /** A dialler broke the protocol during its handshake. */
    void onBadHello();
}

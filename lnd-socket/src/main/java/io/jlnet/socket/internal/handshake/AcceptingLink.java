package io.jlnet.socket.internal.handshake;

import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;

/** A link, as the acceptor sees it. */
public interface AcceptingLink {
    /** What to do about a good hello. */
    enum Decision {
        ACCEPT,
        /** Tell the dialler to try again. */
        REFUSE,
        /** Close without a word, which a dialler takes as final. The link has counted and logged why. */
        FORBID
    }

    Identity identity();

    /** Returns whether a node at an address, on this link's net, is on the allow-list. */
    boolean allows(Endpoint from);

    Decision decide(Hello hello, ConnectionType type, Endpoint from);

    /** Takes the connection that it has just decided to accept. */
    void adopt(HandshakeResult agreement);

    /** A dialler broke the protocol during its handshake. */
    void onBadHello();
}

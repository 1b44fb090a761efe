package io.jlnet.internal.driver;

import io.jlnet.lnet.Nid;

/** The engine, as one link sees it. */
public interface LinkHost {
    /** Lends an object for one incoming message, until {@link Inbound#finish}. */
    Inbound newInbound();

    /**
     * Asked before a peer's connection is accepted. Returns false at {@link io.jlnet.lnet.Limit#PEERS}, and has then
     * counted and logged the refusal.
     */
    default boolean admits(Nid peer) {
        return true;
    }

    /** The first connection to a peer is up. The incarnation tells whether it has restarted. */
    void peerUp(Nid peer, long incarnation);

    /** The last connection to a peer has ended, or a dial failed and there is none. */
    void peerDown(Nid peer, Fault why);

    /** A peer broke the protocol, and lost its connection for it. */
    void protocolError();

    /** Returns how many connections to dial to a peer: those that the link began with, unless that has been changed. */
    default int connsPerPeer(int atStart) {
        return atStart;
    }

    /** Returns how long a connection may go without progress: the node's default, unless the driver has its own. */
    default long timeoutNanos(long byDefault) {
        return byDefault;
    }

    /** The device's port went down or came back. */
    void setUp(boolean up);

    /**
     * The link can do nothing more. It may be closed from inside this call, and another opened in its place. Until then
     * it must still answer, closed and disposed as it is: it fails what is sent, and can be closed again.
     */
    default void deviceLost(String what) {
        setUp(false);
    }
}

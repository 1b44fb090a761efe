package io.jlnet.lnet;

/** Is notified of changes to a peer's interfaces. Runs on the node's loop, so it must not block. */
public interface PeerListener {
    /** The first connection to this NID is up. */
    default void onUp(Nid nid) {}

    /** The last connection to this NID has ended, or none could be made. */
    default void onDown(Nid nid, LnetException why) {}

    /** This NID has come back as a new incarnation, which remembers nothing. Comes just before {@link #onUp}. */
    default void onRestart(Nid nid) {}

    /** Traffic to a peer that has several paths now takes another net, or more or fewer paths. */
    default void onTransportChange(PeerTransport transport) {}
}

package io.jlnet.lnet;

import java.util.List;

/** What a peer said about itself. */
public interface PeerInfo {
    /** Returns the NID that this node knows the peer by: the one it was asked at, until it is discovered. */
    Nid primaryNid();

    /** Returns the peer's NIDs in its own order, without {@code 0@lo}. */
    List<Nid> nids();

    /** Returns whether this node has discovered the peer, and takes all those NIDs for one peer. */
    boolean isMultiRail();
}

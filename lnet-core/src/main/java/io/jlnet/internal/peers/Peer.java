package io.jlnet.internal.peers;

import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Another node: its interfaces, the primary one first, and how far discovery has come. */
public final class Peer {
    final List<PeerInterface> interfaces = new ArrayList<>();
    boolean multiRail;

    /** The NIDs that it last listed, those that it was not granted included. */
    List<Nid> claims = List.of();

    /** Whether discovery has been set off since the peer last came up. */
    public boolean contacted;
    /** The sequence number of our own NID list that the peer has been sent, or 0. */
    public int pushedSequence;

    /** The sequence number of the newest NID list heard from the peer since it last came up, or 0. */
    public int heardSequence;

    public Nid primaryNid() {
        return interfaces.get(0).nid;
    }

    public List<PeerInterface> interfaces() {
        return Collections.unmodifiableList(interfaces);
    }

    boolean isConnected() {
        return interfaces.stream().anyMatch(PeerInterface::isConnected);
    }

    public boolean isMultiRail() {
        return multiRail;
    }
}

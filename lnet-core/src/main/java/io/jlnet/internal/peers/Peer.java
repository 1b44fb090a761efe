package io.jlnet.internal.peers;

import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Another node: its interfaces, the primary one first, and how far discovery has come. */
public final class Peer {
    final List<PeerInterface> interfaces = new ArrayList<>();
    boolean multiRail;

    /** Whether discovery has been set off since the peer last came up. */
    public boolean contacted;
    /** The sequence number of our own NID list that the peer has been sent, or 0. */
    public int pushedSequence;

    public Nid primaryNid() {
        return interfaces.get(0).nid;
    }

    public List<PeerInterface> interfaces() {
        return Collections.unmodifiableList(interfaces);
    }

    public boolean isMultiRail() {
        return multiRail;
    }
}

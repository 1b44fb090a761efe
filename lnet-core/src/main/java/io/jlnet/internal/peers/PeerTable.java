package io.jlnet.internal.peers;

import io.jlnet.internal.status.PeerStatus;
import io.jlnet.lnet.Nid;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers that a node knows, by any of their NIDs. */
public final class PeerTable {
    private final Map<Nid, PeerInterface> byNid = new LinkedHashMap<>();

    public @Nullable PeerInterface find(Nid nid) {
        return byNid.get(nid);
    }

    /** Returns the interface with a NID, making it a peer of its own if it is new. */
    public PeerInterface get(Nid nid) {
        PeerInterface found = byNid.get(nid);
        if (found == null) {
            found = new PeerInterface(nid, new Peer());
            found.peer.interfaces.add(found);
            byNid.put(nid, found);
        }
        return found;
    }

    public Nid primaryOf(Nid nid) {
        PeerInterface found = byNid.get(nid);
        return found == null ? nid : found.peer.primaryNid();
    }

    public boolean isSamePeer(Nid first, Nid second) {
        return first.equals(second) || primaryOf(first).equals(primaryOf(second));
    }

    /**
     * Takes a list as the whole of the peer that sent it. A list that leaves out its sender is not believed, and
     * neither is a claim to a NID of another peer that is discovered and connected.
     */
    public void merge(Nid sender, List<Nid> nids) {
        if (!nids.contains(sender)) {
            return;
        }
        Peer peer = get(sender).peer;
        List<PeerInterface> before = List.copyOf(peer.interfaces);
        peer.interfaces.clear();
        for (Nid nid : new LinkedHashSet<>(nids)) {
            PeerInterface claimed = get(nid);
            if (claimed.peer == peer || !(claimed.peer.multiRail && claimed.isConnected())) {
                move(claimed, peer);
            }
        }
        before.stream().filter(old -> !peer.interfaces.contains(old)).forEach(this::disown);
        peer.multiRail = true;
    }

    private void disown(PeerInterface dropped) {
        if (dropped.isConnected()) {
            move(dropped, new Peer());
        } else {
            byNid.remove(dropped.nid);
        }
    }

    private static void move(PeerInterface moved, Peer to) {
        moved.peer.interfaces.remove(moved);
        moved.peer = to;
        to.interfaces.add(moved);
    }

    public List<Peer> peers() {
        return byNid.values().stream().map(PeerInterface::peer).distinct().toList();
    }

    public List<PeerStatus> status(long now) {
        return peers().stream()
                .filter(peer -> !peer.primaryNid().equals(Nid.LO))
                .map(peer -> new PeerStatus(
                        peer.primaryNid(),
                        peer.multiRail,
                        peer.interfaces.stream().map(each -> each.status(now)).toList()))
                .toList();
    }
}

package io.jlnet.internal.peers;

import io.jlnet.internal.status.PeerStatus;
import io.jlnet.lnet.Nid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers that a node knows, by any of their NIDs. */
public final class PeerTable {
    private final Map<Nid, PeerInterface> byNid = new LinkedHashMap<>();

    /** Messages come and go in runs, and this spares all but the first of a run the map. */
    private @Nullable PeerInterface latest;

    public @Nullable PeerInterface find(Nid nid) {
        return byNid.get(nid);
    }

    /** Returns the interface with a NID, making it a peer of its own if it is new. */
    public PeerInterface get(Nid nid) {
        PeerInterface found = latest;
        return found != null && found.nid.equals(nid) ? found : lookUp(nid);
    }

    private PeerInterface lookUp(Nid nid) {
        PeerInterface found = byNid.get(nid);
        if (found == null) {
            found = new PeerInterface(nid, new Peer());
            found.peer.interfaces.add(found);
            byNid.put(nid, found);
        }
        latest = found;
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
     * neither is a claim to a NID of another peer that is discovered and connected, unless that one lists the sender.
     */
    public void merge(Nid sender, List<Nid> nids) {
        if (!nids.contains(sender)) {
            return;
        }
        Peer peer = get(sender).peer;
        // Judged first, since each move changes what is left of the other peer.
        List<PeerInterface> granted = nids.stream()
                .distinct()
                .map(this::get)
                .filter(claimed -> claimed.peer == peer || yields(claimed.peer, sender))
                .toList();
        replace(peer, granted);
        peer.claims = List.copyOf(nids);
        peer.multiRail = true;
    }

    private static boolean yields(Peer holder, Nid claimant) {
        return !holder.multiRail || !holder.isConnected() || holder.claims.contains(claimant);
    }

    /** Knows a peer by one NID alone again, since it no longer takes part in discovery. */
    public void split(Nid sender) {
        PeerInterface kept = get(sender);
        replace(kept.peer, List.of(kept));
        kept.peer.claims = List.of();
        kept.peer.multiRail = false;
    }

    private void replace(Peer peer, List<PeerInterface> interfaces) {
        List<PeerInterface> before = List.copyOf(peer.interfaces);
        interfaces.forEach(each -> move(each, peer));
        before.stream().filter(old -> !interfaces.contains(old)).forEach(this::disown);
    }

    private void disown(PeerInterface dropped) {
        move(dropped, new Peer());
        // A second record of the NID would have credits of its own.
        if (!dropped.isConnected() && dropped.credits.isIdle()) {
            byNid.remove(dropped.nid);
            latest = null;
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

package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.protocol.policy.PeerState;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds, changes and deletes the peers that are configured by hand. A refused change has no effect. */
public final class ConfiguredPeers {
    private ConfiguredPeers() {}

    /** Makes the first NID a peer's primary one, and adds the others to it. */
    public static void add(PeerTable table, List<Nid> nids, boolean multiRail) throws LnetException {
        Nid primary = nids.get(0);
        PeerInterface known = table.find(primary);
        Peer existing = known != null && known.peer.configured ? known.peer : null;
        Set<Nid> all = new LinkedHashSet<>();
        if (known != null && known.peer.isLocked()) {
            requirePrimary(known.peer, primary);
        }
        if (existing != null) {
            requirePrimary(existing, primary);
            existing.interfaces.forEach(each -> all.add(each.nid));
        }
        all.addAll(nids);
        if (all.size() > 1 && !multiRail) {
            throw new IllegalArgumentException("a peer that is not Multi-Rail has one NID only");
        }
        if (all.size() >= PingInfo.MAX_ENTRIES) {
            throw new IllegalArgumentException("a peer has fewer than " + PingInfo.MAX_ENTRIES + " NIDs");
        }
        for (Nid nid : nids) {
            requireFree(table.find(nid), primary);
        }
        Peer peer = table.get(primary).peer;
        table.replace(peer, all.stream().map(table::get).toList());
        peer.multiRail = multiRail;
        peer.configured = true;
    }

    public static void lock(PeerTable table, Nid primary) {
        table.get(primary).peer.setLocked(true);
    }

    /** Sets the state of the peers with these NIDs. One marked as not discovered is pinged at its next message. */
    public static void setState(PeerTable table, List<Nid> nids, PeerState state) throws LnetException {
        for (Nid nid : nids) {
            PeerInterface known = table.find(nid);
            if (known == null || nid.equals(Nid.LO)) {
                throw new LnetException(Reason.NO_SUCH_PEER, "this node knows no peer " + nid);
            }
            if (!state.multiRail() && known.peer.interfaces.size() > 1) {
                throw new IllegalArgumentException("a peer that is not Multi-Rail has one NID only");
            }
        }
        for (Nid nid : nids) {
            Peer peer = table.get(nid).peer;
            // Its last NID list was not merged while it was configured.
            if (!state.discovered() || (peer.configured && !state.configured())) {
                peer.forgetDiscovery();
            }
            // A gateway's last ping reply decides whether its routes are up, so it is kept.
            if (!state.discovered() && !peer.isGateway) {
                peer.info = null;
            }
            peer.multiRail = state.multiRail();
            peer.configured = state.configured();
            peer.setLocked(state.locked());
            peer.changed();
        }
    }

    /** A NID that has only been seen in traffic belongs to no peer yet, and is free. */
    private static void requireFree(@Nullable PeerInterface wanted, Nid primary) throws LnetException {
        if (wanted != null
                && (wanted.peer.configured || wanted.peer.isLocked() || wanted.peer.interfaces.size() > 1)
                && wanted.peer.interfaces.stream().noneMatch(each -> each.nid.equals(primary))) {
            throw new LnetException(Reason.NID_IN_USE, wanted.nid + " belongs to the peer " + wanted.peer.primaryNid());
        }
    }

    /** Returns the interfaces that a deletion would take from a peer: those named, or all if none is. */
    public static List<PeerInterface> toDelete(PeerTable table, Nid primary, List<Nid> nids) throws LnetException {
        PeerInterface known = table.find(primary);
        if (known == null || primary.equals(Nid.LO)) {
            throw new LnetException(Reason.NO_SUCH_PEER, "this node knows no peer " + primary);
        }
        requirePrimary(known.peer, primary);
        for (Nid nid : nids) {
            if (!table.isSamePeer(nid, primary)) {
                throw new LnetException(Reason.NO_SUCH_PEER, nid + " is not a NID of the peer " + primary);
            }
        }
        boolean whole = nids.isEmpty() || nids.contains(primary);
        return known.peer.interfaces.stream()
                .filter(each -> whole || nids.contains(each.nid))
                .toList();
    }

    private static void requirePrimary(Peer peer, Nid named) throws LnetException {
        if (!peer.primaryNid().equals(named)) {
            throw new LnetException(
                    Reason.NID_IN_USE, named + " belongs to the peer whose primary NID is " + peer.primaryNid());
        }
    }
}

package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The peers that a node knows, by any of their NIDs. */
public final class PeerTable {
    private static final int FIRST_SWEEP = 4096;

    private final Map<Nid, PeerInterface> byNid = new HashMap<>();

    /** In order of addition, so that a cursor can resume anywhere. */
    private final NavigableMap<Long, PeerInterface> bySerial = new TreeMap<>();

    long locks;
    private long serials;
    private @Nullable PeerCursor sweeping;

    /** How often this node has gained a NID, counted from 1. */
    int ownAdditions = 1;
    /** Maps an RDMA NID whose peer has fallen back to TCP to that peer's tcp NID. */
    private final Map<Nid, Nid> successors = new HashMap<>();

    private int nextSweep = FIRST_SWEEP;
    private long lookUps;

    /** The last look-up. Messages come in runs for one peer, so this saves most map look-ups. */
    private @Nullable PeerInterface latest;

    private final LinkedQueue<Peer> changed = new LinkedQueue<>();
    private Runnable onChange = () -> {};
    private UnaryOperator<Nid> aliases = nid -> nid;

    /** Sets what is run whenever {@link #nextChanged} gets something to return, or a {@link #sweep} is due. */
    public void onChange(Runnable action) {
        onChange = action;
    }

    public void noteChange(Peer peer) {
        if (!peer.isQueued()) {
            changed.add(peer);
            onChange.run();
        }
    }

    public int changedCount() {
        return changed.size();
    }

    public @Nullable Peer nextChanged() {
        return changed.poll();
    }

    /** Returns how many NIDs it knows. */
    public int size() {
        return byNid.size() + successors.size();
    }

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
            found = new PeerInterface(nid.withHostName(null), new Peer(this), ++serials);
            found.peer.interfaces.add(found);
            byNid.put(nid, found);
            bySerial.put(found.serial, found);
            if (nid.isClient()) {
                // So that it expires even if it never connects.
                noteChange(found.peer);
            }
            if (byNid.size() >= nextSweep) {
                onChange.run();
            }
        }
        noteUse(found);
        latest = found;
        return found;
    }

    /** Makes its peer the last to be evicted. */
    public void noteUse(PeerInterface remote) {
        remote.peer.lastLookUp = ++lookUps;
    }

    /**
     * Any header can add a record, so once there are many, the disposable ones are deleted. Checks about {@code max}
     * NIDs, and returns whether more remain.
     */
    public boolean sweep(int max) {
        PeerCursor cursor = sweeping;
        if (cursor == null) {
            if (byNid.size() < nextSweep) {
                return false;
            }
            cursor = cursor();
        }
        // A change that has not been reviewed may have made the peer a gateway.
        cursor.nextInterfaces(max).stream()
                .filter(remote -> !remote.peer.isQueued() && remote.isDisposable())
                .toList()
                .forEach(this::forget);
        sweeping = cursor.hasNext() ? cursor : null;
        if (sweeping == null) {
            nextSweep = Math.max(FIRST_SWEEP, 2 * byNid.size());
        }
        return sweeping != null;
    }

    public PeerCursor cursor() {
        return new PeerCursor(bySerial, serials);
    }

    /** Call when this node gains a NID, which no peer has acknowledged yet. */
    public void noteOwnAddition() {
        ownAdditions++;
    }

    public void setAliases(UnaryOperator<Nid> current) {
        aliases = current;
    }

    /** Returns the NID that a caller's stands for: the present one of its host name, or a tcp twin. */
    public Nid currentOf(Nid nid) {
        return aliases.apply(nid);
    }

    /** Applications go on naming a peer by its RDMA NID after it has fallen back to TCP. */
    public Nid successorOf(Nid nid) {
        Nid current = currentOf(nid);
        return successors.isEmpty() ? current : successors.getOrDefault(current, current);
    }

    public Nid primaryOf(Nid nid) {
        PeerInterface found = byNid.get(successorOf(nid));
        return found == null ? currentOf(nid) : found.peer.primaryNid();
    }

    public boolean isSamePeer(Nid first, Nid second) {
        return first.equals(second) || primaryOf(first).equals(primaryOf(second));
    }

    /**
     * Replaces the sender's NIDs with its list. A list that omits the sender is ignored. So is a claim to a NID of
     * another peer that has been in contact, unless that peer lists the sender.
     *
     * @return the NIDs that the sender was not granted
     */
    public List<Nid> merge(Nid sender, List<Nid> nids) {
        Peer peer = get(sender).peer;
        if (!nids.contains(sender) || peer.configured) {
            return List.of();
        }
        // Decide all claims before moving any NID, since each move changes the other peer.
        List<PeerInterface> granted = nids.stream()
                .distinct()
                .map(this::get)
                .filter(claimed -> claimed.peer == peer || claimed.peer.givesUpNidsTo(sender))
                .toList();
        List<Nid> before = peer.interfaces.stream().map(each -> each.nid).toList();
        replace(peer, withLockedPrimary(peer, granted));

        peer.multiRail = true;
        if (nids.stream().noneMatch(nid -> nid.net().isRdma())) {
            setSuccessor(
                    peer.interfaces.get(0),
                    before.stream()
                            .filter(nid -> nid.net().isRdma() && !nid.equals(peer.primaryNid()))
                            .toList());
        }
        return nids.stream().filter(nid -> get(nid).peer != peer).toList();
    }

    /** If a merge joins several locked primary NIDs, the earliest becomes primary, and the peer takes over its lock. */
    private static List<PeerInterface> withLockedPrimary(Peer peer, List<PeerInterface> granted) {
        List<PeerInterface> all = new ArrayList<>(granted);
        if (peer.isLocked() && !all.contains(peer.interfaces.get(0))) {
            all.add(peer.interfaces.get(0));
        }
        List<PeerInterface> locked = all.stream()
                .filter(each -> each.peer.isLocked() && each.peer.interfaces.get(0) == each)
                .sorted(Comparator.comparingLong(each -> each.peer.lockedAt))
                .toList();
        if (!locked.isEmpty()) {
            PeerInterface primary = locked.get(0);
            long lockedAt = primary.peer.lockedAt;
            locked.forEach(each -> each.peer.lockedAt = 0);
            peer.lockedAt = lockedAt;
            all.remove(primary);
            all.add(0, primary);
        }
        return all;
    }

    private void setSuccessor(PeerInterface successor, List<Nid> givenUp) {
        if (!givenUp.isEmpty()) {
            forgetPredecessors(successor);
            successor.predecessors = givenUp;
            givenUp.forEach(nid -> successors.put(nid, successor.nid));
        }
    }

    private void forgetPredecessors(PeerInterface successor) {
        successor.predecessors.forEach(nid -> successors.remove(nid, successor.nid));
    }

    /** Reduces a peer to one NID, since it no longer takes part in discovery. */
    public void split(Nid sender) {
        PeerInterface heard = get(sender);
        Peer peer = heard.peer;
        if (!peer.configured) {
            replace(peer, List.of(peer.isLocked() ? peer.interfaces.get(0) : heard));
            peer.multiRail = false;
        }
    }

    /** Stores a peer's ping reply or push, with the status of each of its interfaces. */
    public void note(Peer peer, PingInfo info) {
        peer.info = info;
        peer.heardSequence = info.sequence();
        peer.interfaces.forEach(
                each -> each.reportedDown = info.entries().contains(new PingInfo.Entry(each.nid, false)));
        peer.changed();
    }

    void replace(Peer peer, List<PeerInterface> interfaces) {
        List<PeerInterface> before = List.copyOf(peer.interfaces);
        interfaces.forEach(each -> move(each, peer));
        interfaces.forEach(each -> successors.remove(each.nid));
        before.stream().filter(old -> !interfaces.contains(old)).forEach(this::detach);
    }

    private void detach(PeerInterface dropped) {
        move(dropped, new Peer(this));
        // Keep the record while it is in use: a second one for the NID would have separate credits.
        if (!dropped.isConnected() && dropped.credits.isIdle() && dropped.routerCredits.isIdle()) {
            forget(dropped);
        }
    }

    public void forget(PeerInterface remote) {
        remote.peer.interfaces.remove(remote);
        remote.peer.changed();
        PeerInterface removed = byNid.remove(remote.nid);
        if (removed != null) {
            bySerial.remove(removed.serial);
            removed.onForgotten();
        }
        forgetPredecessors(remote);
        latest = null;
    }

    private static void move(PeerInterface moved, Peer to) {
        moved.peer.interfaces.remove(moved);
        moved.peer.changed();
        moved.peer = to;
        moved.reportedDown = false;
        to.interfaces.add(moved);
        to.changed();
    }

    public List<Peer> peers() {
        return bySerial.values().stream().map(PeerInterface::peer).distinct().toList();
    }
}

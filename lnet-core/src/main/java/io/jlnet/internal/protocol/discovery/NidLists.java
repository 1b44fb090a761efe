package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.PeerWalk;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides how much of a peer's NID list to accept, and enters that in the peer table. */
final class NidLists {
    private final Engine engine;
    private final NidConflicts conflicts;
    private final Consumer<Nid> ask;

    /** {@code ask} pings a NID for its own list. */
    NidLists(Engine engine, NidConflicts.Inquiry inquiry, Consumer<Nid> ask) {
        this.engine = engine;
        this.conflicts = new NidConflicts(engine, inquiry, this::learnAgain);
        this.ask = ask;
    }

    /** A routed sender gets a record only if there is a route back to it. */
    @Nullable
    PeerInterface recordOf(Nid sender) {
        boolean mayBeNew =
                !engine.paths.routes.to(sender.net()).isEmpty() && engine.admission.refusalFor(sender) == null;
        return mayBeNew ? engine.peers.get(sender) : engine.peers.find(sender);
    }

    void learn(Nid sender, PingInfo info) {
        PeerInterface known = recordOf(sender);
        if (known == null) {
            return;
        }
        List<Nid> refused = List.of();
        if (wantsPushes(sender, info) && isWithinLimit(sender, info)) {
            refused = merge(known, info);
        } else {
            engine.peers.split(sender);
        }
        engine.peers.note(known.peer(), info);
        refused.forEach(nid -> conflicts.resolve(sender, nid));
    }

    private boolean isWithinLimit(Nid sender, PingInfo info) {
        int count = info.entries().size();
        if (count > engine.guards.limit(Limit.NIDS_PER_PEER)) {
            engine.guards.refuse(Limit.NIDS_PER_PEER, "a list of " + count + " NIDs from " + sender);
            return false;
        }
        return true;
    }

    /** Returns the listed NIDs that other peers hold. */
    private List<Nid> merge(PeerInterface sender, PingInfo info) {
        List<Nid> listed = info.nids().stream()
                .filter(nid -> engine.interfaces.find(nid) == null)
                .toList();
        if (!listed.contains(sender.nid)) {
            return List.of();
        }
        List<PeerInterface> known =
                listed.stream().map(engine.peers::find).filter(Objects::nonNull).toList();
        List<PeerInterface> undiscovered = known.stream()
                .filter(each -> each.peer() != sender.peer() && each.peer().info == null && each.isConnected())
                .toList();
        List<Nid> refused = engine.peers.merge(
                sender.nid,
                engine.admission.admitsAll(listed)
                        ? listed
                        : known.stream().map(each -> each.nid).toList());
        sender.peer().contacted = true;
        // These are most likely the sender on another rail. If one is not, its ping reply takes its NID back.
        undiscovered.stream().filter(each -> each.peer() == sender.peer()).forEach(each -> ask.accept(each.nid));
        return refused;
    }

    /** Merges again the lists that were accepted only in part, since a limit may have been the cause. */
    void learnAllAgain() {
        new PeerWalk(engine, batch -> batch.forEach(remote -> learnIfCut(remote.peer())), () -> {}).start();
    }

    private void learnIfCut(Peer peer) {
        if (!peer.isGone()
                && !engine.isClosing()
                && peer.info != null
                && peer.info.entries().size() > peer.interfaces().size()) {
            learnAgain(peer.primaryNid());
        }
    }

    private void learnAgain(Nid sender) {
        PeerInterface known = engine.peers.find(sender);
        PingInfo info = known == null ? null : known.peer().info;
        if (info != null) {
            learn(sender, info);
        }
    }

    boolean wantsPushes(Nid peer, PingInfo info) {
        return info.has(PingInfo.MULTI_RAIL | PingInfo.DISCOVERY)
                && engine.settings.isOn(Setting.DISCOVERY)
                && engine.interfaces.find(peer) == null;
    }
}

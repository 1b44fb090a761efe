package io.jlnet.internal.node.admin;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Rank;
import io.jlnet.internal.protocol.selection.Ranking;
import io.jlnet.lnet.Nid;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Compares NIDs by how well this node can reach them. */
final class NidPreference {
    private final Engine engine;

    NidPreference(Engine engine) {
        this.engine = engine;
    }

    /** One of its own comes first, then one on a net of its own, then one behind a live route. */
    Optional<Nid> best(List<Nid> nids) {
        return nids.stream()
                .filter(nid -> engine.interfaces.find(nid) != null)
                .findFirst()
                .or(() -> bestDirect(nids))
                .or(() -> bestRouted(nids));
    }

    private Optional<Nid> bestDirect(List<Nid> nids) {
        record Way(Nid remote, boolean troubled, Rank rank) {}
        return nids.stream()
                .flatMap(nid -> engine.interfaces.all().stream()
                        .filter(local -> local.isUp() && Ranking.canPair(local.nid, nid))
                        .map(local -> new Way(nid, isTroubled(local, nid), engine.paths.rules.rank(local.nid, nid))))
                .min(Comparator.comparing(Way::troubled).thenComparing(Way::rank))
                .map(Way::remote);
    }

    private boolean isTroubled(LocalInterface local, Nid nid) {
        PeerInterface remote = engine.peers.find(nid);
        return remote != null && remote.paths().stream().anyMatch(path -> path.local == local && !path.isHealthy());
    }

    private Optional<Nid> bestRouted(List<Nid> nids) {
        record Way(Nid remote, long cost) {}
        return nids.stream()
                .flatMap(nid -> engine.paths.routes.to(nid.net()).stream()
                        .filter(state -> state.trouble() == null)
                        .map(state -> new Way(nid, state.route.cost())))
                .min(Comparator.comparingLong(Way::cost))
                .map(Way::remote);
    }
}

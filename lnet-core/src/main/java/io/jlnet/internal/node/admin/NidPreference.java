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

    /** Prefers a NID of this node, then one on a local net, then one behind a live route. */
    Optional<Nid> best(List<Nid> nids) {
        return nids.stream()
                .filter(nid -> engine.interfaces.find(nid) != null)
                .findFirst()
                .or(() -> bestDirect(nids))
                .or(() -> bestRouted(nids));
    }

    private Optional<Nid> bestDirect(List<Nid> nids) {
        record Candidate(Nid remote, boolean unhealthy, Rank rank) {}
        return nids.stream()
                .flatMap(nid -> engine.interfaces.all().stream()
                        .filter(local -> local.isUp() && Ranking.canPair(local.nid, nid))
                        .map(local -> new Candidate(
                                nid, hasUnhealthyPath(local, nid), engine.paths.rules.rank(local.nid, nid))))
                .min(Comparator.comparing(Candidate::unhealthy).thenComparing(Candidate::rank))
                .map(Candidate::remote);
    }

    private boolean hasUnhealthyPath(LocalInterface local, Nid nid) {
        PeerInterface remote = engine.peers.find(nid);
        return remote != null && remote.paths().stream().anyMatch(path -> path.local == local && !path.isHealthy());
    }

    private Optional<Nid> bestRouted(List<Nid> nids) {
        record Candidate(Nid remote, long cost) {}
        return nids.stream()
                .flatMap(nid -> engine.paths.routes.to(nid.net()).stream()
                        .filter(state -> state.trouble() == null)
                        .map(state -> new Candidate(nid, state.route.cost())))
                .min(Comparator.comparingLong(Candidate::cost))
                .map(Candidate::remote);
    }
}

package io.jlnet.internal.node.admin;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.PeerStatus;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Copies what the loop knows of a peer, for other threads to read. */
final class PeerSnapshots {
    private PeerSnapshots() {}

    static PeerStatus of(Peer peer, Engine engine) {
        List<Path> paths = List.of(engine.paths.ranking.of(peer));
        return new PeerStatus(
                peer.primaryNid(),
                peer.isMultiRail(),
                peer.isConfigured(),
                peer.info != null,
                peer.isLocked(),
                engine.paths.explainer.transportTo(peer),
                peer.interfaces().stream()
                        .map(remote -> of(remote, paths, engine))
                        .toList());
    }

    private static PeerStatus.Interface of(PeerInterface remote, List<Path> paths, Engine engine) {
        Rules rules = engine.paths.rules;
        return new PeerStatus.Interface(
                remote.nid,
                remote.state(engine.loop.now()),
                remote.credits.status(),
                remote.paths().stream().mapToLong(path -> path.load).sum(),
                remote.routerCredits.status(),
                remote.statistics.copy(),
                remote.lastError(),
                rules.netPriority(remote.nid, Rule::destination),
                rules.nidPriority(remote.nid, Rule::destination),
                paths.stream()
                        .filter(path -> path.remote == remote)
                        .map(path -> of(path, engine))
                        .toList());
    }

    static PathStatus of(Path path, Engine engine) {
        Peer peer = path.peer();
        long nanosToPing = path.pingPlanned && !path.isHealthy() ? path.pingAt - engine.loop.now() : 0;
        return new PathStatus(
                path.local.nid,
                path.health(),
                path.isConnected(),
                peer.isMultiRail()
                        ? path.tier == 0
                        : path == engine.paths.ranking.of(peer)[0],
                path.trouble(),
                path.recoveryPings,
                nanosToPing > 0 ? 1 + TimeUnit.NANOSECONDS.toSeconds(nanosToPing - 1) : 0);
    }
}

package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes from a node's table the peers that an examination has brought there. */
final class TemporaryPeers implements AutoCloseable {
    /** A message that a deletion fails looks for another path, which enters its peer again. */
    private static final int MOST_SWEEPS = 8;

    private final ManagedNode node;
    private final Set<Nid> knownBefore;
    private final Set<Nid> visited = new HashSet<>();

    TemporaryPeers(ManagedNode node) {
        this.node = node;
        this.knownBefore = node.mapPeerBatches(Admin::nidsOf).stream()
                .flatMap(peer -> peer.nids().stream())
                .collect(Collectors.toSet());
    }

    void add(Nid remote) {
        visited.add(remote);
    }

    @Override
    public void close() {
        int quiet = 0;
        for (int sweep = 0; sweep < MOST_SWEEPS && quiet < 2; sweep++) {
            quiet = node.inspect(this::deleteNewcomers) ? 0 : quiet + 1;
        }
    }

    private boolean deleteNewcomers(Admin admin) {
        boolean deleted = false;
        for (PeerStatus peer : admin.peers(List.copyOf(visited))) {
            if (!peer.configured()
                    && nidsOf(peer).anyMatch(visited::contains)
                    && nidsOf(peer).noneMatch(knownBefore::contains)) {
                try {
                    admin.deletePeer(peer.primaryNid(), List.of());
                    deleted = true;
                } catch (LnetException hasBecomeAGateway) {
                    // Then it is meant to stay.
                }
            }
        }
        return deleted;
    }

    private static Stream<Nid> nidsOf(PeerStatus peer) {
        return peer.interfaces().stream().map(PeerStatus.Interface::nid);
    }
}

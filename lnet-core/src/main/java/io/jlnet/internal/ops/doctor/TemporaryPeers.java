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

/** Deletes the peers that a doctor's check added to the node. */
final class TemporaryPeers implements AutoCloseable {
    /** Deleting a peer fails its messages, and a resend adds the peer again. So the deletion is repeated. */
    private static final int MAX_PASSES = 8;

    private final ManagedNode node;
    private final Set<Nid> knownBefore;
    private final Set<Nid> contacted = new HashSet<>();

    TemporaryPeers(ManagedNode node) {
        this.node = node;
        this.knownBefore = node.mapPeerBatches(Admin::nidsOf).stream()
                .flatMap(peer -> peer.nids().stream())
                .collect(Collectors.toSet());
    }

    void add(Nid remote) {
        contacted.add(remote);
    }

    @Override
    public void close() {
        int emptyPasses = 0;
        for (int pass = 0; pass < MAX_PASSES && emptyPasses < 2; pass++) {
            emptyPasses = node.inspect(this::deleteAdded) ? 0 : emptyPasses + 1;
        }
    }

    private boolean deleteAdded(Admin admin) {
        boolean deleted = false;
        for (PeerStatus peer : admin.peers(List.copyOf(contacted))) {
            if (!peer.configured()
                    && nidsOf(peer).anyMatch(contacted::contains)
                    && nidsOf(peer).noneMatch(knownBefore::contains)) {
                try {
                    admin.deletePeer(peer.primaryNid(), List.of());
                    deleted = true;
                } catch (LnetException hasBecomeAGateway) {
                    // A gateway must stay.
                }
            }
        }
        return deleted;
    }

    private static Stream<Nid> nidsOf(PeerStatus peer) {
        return peer.interfaces().stream().map(PeerStatus.Interface::nid);
    }
}

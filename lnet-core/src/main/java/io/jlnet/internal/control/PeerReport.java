package io.jlnet.internal.control;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.internal.status.PathStatus;
import io.jlnet.internal.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code peer show} and {@code peer list}. */
final class PeerReport {
    private PeerReport() {}

    static Reply show(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid", "verbose");
        int level = request.verbosity();
        List<PeerStatus> peers = node.peers();
        if (request.has("nid")) {
            NidList wanted = NidList.resolve(request.text("nid"));
            peers = peers.stream()
                    .filter(peer -> peer.interfaces().stream().anyMatch(remote -> wanted.contains(remote.nid())))
                    .toList();
            if (peers.isEmpty()) {
                throw new LnetException(Reason.NO_SUCH_PEER, "this node knows no peer " + wanted);
            }
        }
        return Reply.of(Tree.of(
                "peer", peers.stream().map(peer -> describe(peer, level)).toList()));
    }

    static Reply list(ManagedNode node, Request request) {
        request.allowOnly();
        return Reply.of(Tree.of(
                "peer list",
                node.peers().stream()
                        .map(peer -> Tree.of("nid", peer.primaryNid().toString()))
                        .toList()));
    }

    private static Map<String, Object> describe(PeerStatus peer, int level) {
        Map<String, Object> tree = Tree.of("primary nid", peer.primaryNid().toString(), "Multi-Rail", peer.multiRail());
        if (level > 0) {
            PeerTransport transport = peer.transport();
            tree.put("transport", Objects.toString(transport.net(), "none"));
            tree.put("degraded", transport.isDegraded());
            tree.put("reason", transport.reason());
            Nid gateway = transport.gateway();
            if (gateway != null) {
                tree.put("gateway", gateway.toString());
            }
        }
        tree.put(
                "peer ni",
                peer.interfaces().stream()
                        .map(remote -> describe(remote, level))
                        .toList());
        return tree;
    }

    static Map<String, Object> peer(Nid primary, boolean multiRail, List<Map<String, Object>> interfaces) {
        return Tree.of("primary nid", primary.toString(), "Multi-Rail", multiRail, "peer ni", interfaces);
    }

    private static Map<String, Object> describe(PeerStatus.Interface remote, int level) {
        Map<String, Object> tree = Tree.of("nid", remote.nid().toString(), "state", remote.state());
        if (level > 0) {
            tree.put("max_ni_tx_credits", remote.credits().max());
            tree.put("available_tx_credits", remote.credits().available());
            tree.put("min_tx_credits", remote.credits().lowest());
            tree.putAll(TrafficReport.describe(remote.statistics(), level));
            Fault fault = remote.lastError();
            if (fault != null) {
                tree.put("last error", Problem.of(fault).toTree());
            }
            if (!remote.paths().isEmpty()) {
                tree.put(
                        "paths",
                        remote.paths().stream().map(PeerReport::describe).toList());
            }
        }
        return tree;
    }

    private static Map<String, Object> describe(PathStatus path) {
        Map<String, Object> tree = Tree.of(
                "from", path.local().toString(),
                "health", path.health(),
                "connected", path.connected(),
                "active", path.active());
        String trouble = path.trouble();
        if (trouble != null) {
            tree.put("trouble", trouble);
        }
        return tree;
    }
}

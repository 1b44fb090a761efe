package io.jlnet.internal.control;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.internal.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code peer show}. */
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
                throw new LnetException(Reason.NO_SUCH_NET, "this node knows no peer " + wanted);
            }
        }
        List<Object> trees = new ArrayList<>();
        for (PeerStatus peer : peers) {
            trees.add(peer(
                    peer.primaryNid(),
                    peer.multiRail(),
                    peer.interfaces().stream()
                            .map(remote -> describe(remote, level))
                            .toList()));
        }
        return Reply.of(Tree.of("peer", trees));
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
        }
        return tree;
    }
}

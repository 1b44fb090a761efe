package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.PeerState;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.Failures;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code peer show}, {@code peer list} and {@code debug peer}. */
public final class PeerReport {

    private PeerReport() {}

    public static Reply show(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid", "verbose");
        return show(node, request.has("nid") ? NidList.resolve(request.text("nid")) : null, request.verbosity());
    }

    public static Reply debug(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nid");
        return show(node, NidList.resolve(request.text("nid")), 4);
    }

    private static Reply show(ManagedNode node, @Nullable NidList wanted, int level) throws LnetException {
        List<PeerStatus> peers = wanted == null ? node.peers() : node.peers(wanted::contains);
        if (wanted != null && peers.isEmpty()) {
            throw new LnetException(Reason.NO_SUCH_PEER, "this node knows no peer " + wanted);
        }
        return Reply.of(Tree.of(
                "peer", peers.stream().map(peer -> describe(peer, level)).toList()));
    }

    public static Reply list(ManagedNode node, Request request) {
        request.allowOnly();
        return Reply.of(Tree.of(
                "peer list",
                node.mapPeerBatches(Admin::nidsOf).stream()
                        .map(peer -> Tree.of("nid", peer.nids().get(0).toString()))
                        .toList()));
    }

    private static Map<String, Object> describe(PeerStatus peer, int level) {
        Map<String, Object> tree = Tree.of("primary nid", peer.primaryNid().toString(), "Multi-Rail", peer.multiRail());
        if (level >= 3) {
            tree.put(
                    "peer state",
                    new PeerState(peer.multiRail(), peer.configured(), peer.discovered(), peer.locked()).bits());
        }
        if (level > 0) {
            PeerTransport transport = peer.transport();
            tree.put("transport", Objects.toString(transport.net(), Sample.Remote.NO_TRANSPORT));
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

    public static Map<String, Object> peer(Nid primary, boolean multiRail, List<Map<String, Object>> interfaces) {
        return Tree.of("primary nid", primary.toString(), "Multi-Rail", multiRail, "peer ni", interfaces);
    }

    private static Map<String, Object> describe(PeerStatus.Interface remote, int level) {
        Map<String, Object> tree = Tree.of("nid", remote.nid().toString());
        if (level >= 4) {
            tree.put("udsp info", TrafficReport.priorities(remote.netPriority(), remote.nidPriority()));
        }
        tree.put("state", remote.state());
        if (level > 0) {
            tree.put("max_ni_tx_credits", remote.credits().max());
            tree.put("available_tx_credits", remote.credits().available());
            tree.put("min_tx_credits", remote.credits().lowest());
            tree.put("tx_q_num_of_buf", remote.queuedBytes());
            tree.put("available_rtr_credits", remote.routerCredits().available());
            tree.put("min_rtr_credits", remote.routerCredits().lowest());
            tree.put("refcount", 1);
            tree.put("statistics", TrafficReport.totals(remote.statistics()));
            if (level >= 2) {
                tree.putAll(TrafficReport.byType(remote.statistics()));
                tree.put("health stats", health(remote));
            }
            Fault fault = remote.lastError();
            if (fault != null) {
                tree.put("last_error", Problem.of(fault).toTree());
            }
            if (!remote.paths().isEmpty()) {
                tree.put(
                        "paths",
                        remote.paths().stream().map(PeerReport::describe).toList());
            }
        }
        return tree;
    }

    private static Map<String, Object> health(PeerStatus.Interface remote) {
        Health health = Health.of(remote.paths());
        Failures failures = remote.statistics().failures();
        return Tree.of(
                "health value", health.value(),
                "dropped", failures.of(Failure.REMOTE_DROPPED),
                "timeout", failures.of(Failure.REMOTE_TIMEOUT),
                "error", failures.of(Failure.REMOTE_ERROR),
                "network timeout", failures.of(Failure.NETWORK_TIMEOUT),
                "ping_count", health.pings(),
                "next_ping", health.secondsToPing());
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

package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.Map;
import java.util.stream.Stream;

/** {@code stats show}, {@code stats reset} and {@code debug recovery}. */
public final class StatsCommands {
    private StatsCommands() {}

    public static Reply show(ManagedNode node, Request request) {
        request.allowOnly("verbose");
        Map<String, Object> tree = Tree.of();
        node.inspect(Admin::statisticsSinceReset).forEach((statistic, value) -> tree.put(statistic.key(), value));
        return Reply.of(Tree.of("statistics", tree));
    }

    public static Reply reset(ManagedNode node, Request request) throws LnetException {
        request.allowOnly();
        node.administer(Admin::resetStatistics);
        return Reply.DONE;
    }

    public static Reply recovery(ManagedNode node, Request request) {
        request.allowOnly("local", "peer");
        if (!request.isSet("local") && !request.isSet("peer")) {
            throw new IllegalArgumentException("give --local or --peer");
        }
        Map<String, Object> tree = Tree.of();
        if (request.isSet("local")) {
            put(
                    tree,
                    "local NI recovery",
                    node.nids().stream()
                            .filter(nid -> !node.localHealth(nid).health().isHealthy()));
        }
        if (request.isSet("peer")) {
            put(
                    tree,
                    "peer NI recovery",
                    node.peers().stream()
                            .flatMap(peer -> peer.interfaces().stream())
                            .filter(remote -> !Health.of(remote.paths()).isHealthy())
                            .map(PeerStatus.Interface::nid));
        }
        return Reply.of(tree);
    }

    private static void put(Map<String, Object> tree, String heading, Stream<Nid> nids) {
        Map<String, Object> queue = Tree.of();
        nids.forEachOrdered(nid -> queue.put("nid-" + queue.size(), nid.toString()));
        if (!queue.isEmpty()) {
            tree.put(heading, queue);
        }
    }
}

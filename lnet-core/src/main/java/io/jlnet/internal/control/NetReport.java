package io.jlnet.internal.control;

import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.status.InterfaceStatus;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code net show}. */
final class NetReport {
    private NetReport() {}

    static Reply show(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "verbose");
        int level = request.verbosity();
        Map<Net, List<Object>> byNet = new LinkedHashMap<>();
        for (InterfaceStatus status : selected(node, request)) {
            byNet.computeIfAbsent(status.settings().nid().net(), net -> new ArrayList<>())
                    .add(describe(node, status, level));
        }
        List<Object> nets = new ArrayList<>();
        byNet.forEach((net, interfaces) -> nets.add(Tree.of("net type", net.toString(), "local NI(s)", interfaces)));
        return Reply.of(Tree.of("net", nets));
    }

    /** Returns the interfaces on the net that {@code --net} names, or else all. */
    static List<InterfaceStatus> selected(ManagedNode node, Request request) throws LnetException {
        return request.has("net") ? interfacesOn(node, Net.parse(request.text("net"))) : node.interfaces();
    }

    static List<InterfaceStatus> interfacesOn(ManagedNode node, Net net) throws LnetException {
        List<InterfaceStatus> found = node.interfaces().stream()
                .filter(status -> status.settings().nid().net().equals(net))
                .toList();
        if (found.isEmpty()) {
            throw new LnetException(Reason.NO_SUCH_NET, "this node has no net " + net);
        }
        return found;
    }

    static String describe(LnetException cause) {
        return cause.getMessage() + " (" + cause.reason().code() + ")";
    }

    private static Map<String, Object> describe(ManagedNode node, InterfaceStatus status, int level) {
        LinkSettings settings = status.settings();
        boolean loopback = settings.nid().equals(Nid.LO);
        Map<String, Object> tree = Tree.of("nid", settings.nid().toString(), "status", status.up() ? "up" : "down");
        if (!loopback) {
            tree.put("interfaces", Tree.of("0", settings.interfaceName()));
        }
        String dialOnly = status.dialOnlyReason();
        if (dialOnly != null) {
            tree.put("dial-only", dialOnly);
        }
        LnetException fallbackCause = node.fallbackCause(settings.nid());
        if (fallbackCause != null) {
            tree.put("rdma-unavailable", describe(fallbackCause));
        }
        if (level > 0) {
            String downReason = node.downReason(settings.nid());
            if (downReason != null) {
                tree.put("down-reason", downReason);
            }
            tree.putAll(TrafficReport.describe(status.statistics(), level));
            NetConfig config = settings.config();
            // As in the kernel, 0@lo has no limits and shows zeros.
            tree.put(
                    "tunables",
                    Tree.of(
                            "peer_timeout", loopback ? 0 : config.peerTimeoutSeconds(),
                            "peer_credits", loopback ? 0 : config.peerCredits(),
                            "credits", loopback ? 0 : config.credits()));
            tree.put("lnd tunables", status.driverTunables());
        }
        return tree;
    }
}

package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.Failures;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.LocalHealth;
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
public final class NetReport {
    /** Tunables that ko2iblnd shows and this driver lacks. Monitoring tools require the keys. */
    private static final List<String> KERNEL_ONLY =
            List.of("map_on_demand", "concurrent_sends", "fmr_pool_size", "fmr_flush_trigger", "fmr_cache", "ntx");

    private NetReport() {}

    public static Reply show(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "verbose");
        int level = request.verbosity();
        List<InterfaceStatus> selected;
        try {
            selected = selected(node, request);
        } catch (LnetException absent) {
            // The status and the words are those of lnetctl 2.17, for scripts that check for a net before adding it.
            Problem problem = Problem.of(absent).during("Network is down");
            return Reply.failed(new Problem(-Reason.BAD_ARGUMENT.errno(), problem.descr(), problem.diagnosis()));
        }
        Map<Net, List<Object>> byNet = new LinkedHashMap<>();
        for (InterfaceStatus status : selected) {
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

    private static Map<String, Object> describe(ManagedNode node, InterfaceStatus status, int level) {
        LinkSettings settings = status.settings();
        boolean loopback = settings.nid().equals(Nid.LO);
        Map<String, Object> tree = Tree.of("nid", settings.nid().toString(), "status", status.up() ? "up" : "down");
        if (!loopback) {
            tree.put("interfaces", Tree.of("0", settings.interfaceName()));
        }
        String dialOnly = status.dialOnlyReason();
        if (dialOnly != null) {
            tree.put("dial_only", dialOnly);
        }
        LnetException fallbackCause = node.fallbackCause(settings.nid());
        if (fallbackCause != null) {
            tree.put("rdma_unavailable", Finding.of(fallbackCause).toLine());
        }
        if (level > 0) {
            Finding downReason = node.downReason(settings.nid());
            if (downReason != null) {
                tree.put("down_reason", downReason.toLine());
            }
            tree.putAll(counts(node, status, level));
            tree.put("tunables", tunables(settings.config(), loopback));
            tree.put("lnd tunables", driverTunables(status));
            tree.put("dev cpt", loopback ? 0 : -1);
            tree.put("CPT", "[0]");
        }
        return tree;
    }

    private static Map<String, Object> counts(ManagedNode node, InterfaceStatus status, int level) {
        Map<String, Object> tree = Tree.of("statistics", TrafficReport.totals(status.statistics()));
        if (level >= 2) {
            Nid nid = status.settings().nid();
            LocalHealth localHealth = node.localHealth(nid);
            if (level >= 4) {
                tree.put("udsp info", TrafficReport.priorities(localHealth.netPriority(), localHealth.nidPriority()));
            }
            tree.putAll(TrafficReport.byType(status.statistics()));
            tree.put("health stats", health(status, localHealth.health()));
        }
        return tree;
    }

    private static Map<String, Object> health(InterfaceStatus status, Health health) {
        Failures failures = status.statistics().failures();
        return Tree.of(
                "fatal_error", status.up() ? 0 : 1,
                "health value", status.settings().nid().equals(Nid.LO) ? 0 : health.value(),
                "interrupts", failures.of(Failure.LOCAL_INTERRUPT),
                "dropped", failures.of(Failure.LOCAL_DROPPED),
                "aborted", failures.of(Failure.LOCAL_ABORTED),
                "no route", failures.of(Failure.LOCAL_NO_ROUTE),
                "timeouts", failures.of(Failure.LOCAL_TIMEOUT),
                "error", failures.of(Failure.LOCAL_ERROR),
                "ping_count", health.pings(),
                "next_ping", health.secondsToPing());
    }

    /** As in the kernel, 0@lo has no limits and shows zeros. */
    private static Map<String, Object> tunables(NetConfig config, boolean loopback) {
        return Tree.of(
                "peer_timeout", loopback ? 0 : config.peerTimeoutSeconds(),
                "peer_credits", loopback ? 0 : config.peerCredits(),
                "peer_buffer_credits", config.peerBufferCredits(),
                "credits", loopback ? 0 : config.credits());
    }

    private static Map<String, Object> driverTunables(InterfaceStatus status) {
        Map<String, Object> tunables = new LinkedHashMap<>(status.driverTunables());
        if (status.settings().nid().net().isRdma()) {
            KERNEL_ONLY.forEach(key -> tunables.putIfAbsent(key, 0));
        }
        return tunables;
    }
}

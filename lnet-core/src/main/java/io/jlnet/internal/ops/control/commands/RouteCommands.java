package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** {@code route add}, {@code route del} and {@code route show}. */
public final class RouteCommands {
    /** All gateways follow the node's own health_sensitivity, which lnetctl shows as this. */
    private static final int SENSITIVITY = 1;

    private RouteCommands() {}

    public static Reply add(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "gateway", "hop", "priority", "health_sensitivity");
        Net net = Net.parse(request.text("net"));
        int hops = request.number("hop", Route.UNKNOWN_HOPS);
        int priority = request.number("priority", 0);
        int sensitivity = request.number("health_sensitivity", SENSITIVITY);
        if (sensitivity < 1) {
            throw new IllegalArgumentException("--health_sensitivity is 1 or more, not " + sensitivity);
        }
        List<Route> routes = gateways(request).stream()
                .map(gateway -> new Route(net, gateway, hops, priority))
                .toList();
        node.administer(admin -> admin.addRoutes(routes));
        return sensitivity == SENSITIVITY
                ? Reply.DONE
                : Reply.warning(List.of("--health_sensitivity has no effect: gateways follow the node's own"));
    }

    public static Reply delete(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("net", "gateway");
        Net net = Net.parse(request.text("net"));
        Set<Nid> named = new LinkedHashSet<>(request.nids("gateway"));
        node.administer(admin -> {
            Set<Nid> present = admin.routes().stream()
                    .map(RouteStatus::route)
                    .filter(route -> route.net().equals(net))
                    .map(Route::gateway)
                    .collect(Collectors.toSet());
            for (Nid gateway : named) {
                if (!present.contains(gateway)) {
                    throw noRouteTo(net + " through " + gateway);
                }
            }
            if (present.isEmpty()) {
                throw noRouteTo(net.toString());
            }
            admin.deleteRoutes(
                    route -> route.net().equals(net) && (named.isEmpty() || named.contains(route.gateway())));
        });
        return Reply.DONE;
    }

    private static LnetException noRouteTo(String where) {
        return Finding.refusal(
                Reason.NO_ROUTE, "this node has no route to " + where, "'jlnetctl route show' lists those that it has");
    }

    private static List<Nid> gateways(Request request) {
        if (!request.has("gateway")) {
            throw new IllegalArgumentException("--gateway is missing");
        }
        return request.nids("gateway");
    }

    public static Reply show(ManagedNode node, Request request) {
        request.allowOnly("net", "gateway", "hop", "priority", "health_sensitivity", "verbose");
        boolean verbose = request.verbosity() > 0;
        Predicate<Route> wanted = filter(request);
        List<Map<String, Object>> trees = node.inspect(Admin::routes).stream()
                .filter(status -> wanted.test(status.route()))
                .map(status -> describe(status, verbose))
                .toList();
        return Reply.of(Tree.of("route", trees));
    }

    private static Predicate<Route> filter(Request request) {
        Net net = request.has("net") ? Net.parse(request.text("net")) : null;
        NidList gateways = NidList.resolve(request.has("gateway") ? request.text("gateway") : "*");
        int hops = request.number("hop", 0);
        int priority = request.number("priority", 0);
        int sensitivity = request.number("health_sensitivity", SENSITIVITY);
        return route -> (net == null || net.equals(route.net()))
                && gateways.contains(route.gateway())
                && (!request.has("hop") || hops == route.hops())
                && (!request.has("priority") || priority == route.priority())
                && sensitivity == SENSITIVITY;
    }

    static Map<String, Object> describe(RouteStatus status, boolean verbose) {
        Route route = status.route();
        Map<String, Object> tree = Tree.of(
                "net", route.net().toString(), "gateway", route.gateway().toString());
        if (verbose) {
            String trouble = status.trouble();
            tree.put("hop", route.hops());
            tree.put("priority", route.priority());
            tree.put("health_sensitivity", SENSITIVITY);
            tree.put("state", trouble == null ? "up" : "down");
            tree.put("type", status.singleHop() ? "single-hop" : "multi-hop");
            if (trouble != null) {
                tree.put("down_reason", trouble);
            }
        }
        return tree;
    }
}

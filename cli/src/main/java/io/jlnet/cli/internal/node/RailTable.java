package io.jlnet.cli.internal.node;

import io.jlnet.internal.host.IpCommand;
import io.jlnet.internal.host.Prefix;
import io.jlnet.internal.host.SharedSubnet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An interface's own routing table: its subnets, and the main table's routes through gateways on them. A more specific
 * main route that leads elsewhere gets a {@code throw} route, so that no packet changes its next hop.
 */
record RailTable(SharedSubnet rail, String table) {
    private static final String ON_LINK = "";
    private static final String THROW = "throw";

    /** Takes the lines of {@code ip route show table all}, and returns the arguments of each call of {@code ip}. */
    List<List<String>> changes(List<List<String>> routes) {
        Map<Prefix, String> present = nextHops(routes, table, RailTable::nextHop);
        Map<Prefix, String> wanted = wanted(routes);
        List<List<String>> changes = new ArrayList<>();
        wanted.forEach((to, hop) -> {
            if (!hop.equals(present.get(to))) {
                changes.add(
                        switch (hop) {
                            case THROW -> List.of("route", "replace", THROW, to.toString(), "table", table);
                            case ON_LINK ->
                                List.of("route", "replace", to.toString(), "dev", rail.link(), "table", table);
                            default ->
                                List.of(
                                        "route",
                                        "replace",
                                        to.toString(),
                                        "via",
                                        hop,
                                        "dev",
                                        rail.link(),
                                        "table",
                                        table);
                        });
            }
        });
        present.keySet().stream()
                .filter(to -> !wanted.containsKey(to))
                .forEach(to -> changes.add(List.of("route", "del", to.toString(), "table", table)));
        return changes;
    }

    /** The subnets come first, since a gateway must be reachable. */
    private Map<Prefix, String> wanted(List<List<String>> routes) {
        Map<Prefix, String> wanted = new LinkedHashMap<>();
        rail.linkSubnets().forEach(subnet -> wanted.put(subnet, ON_LINK));
        Map<Prefix, String> main = nextHops(routes, "", this::nextHopByThisLink);
        main.forEach((to, hop) -> {
            if (!hop.equals(THROW)) {
                wanted.putIfAbsent(to, hop);
            }
        });
        List<Prefix> covered = List.copyOf(wanted.keySet());
        main.keySet().stream()
                .filter(to -> covered.stream().anyMatch(wider -> wider.contains(to)))
                .forEach(to -> wanted.putIfAbsent(to, THROW));
        return wanted;
    }

    /** Of several routes to one destination, {@code ip} lists the effective one first. */
    private Map<Prefix, String> nextHops(
            List<List<String>> routes, String inTable, Function<List<String>, String> hopOf) {
        Map<Prefix, String> hops = new LinkedHashMap<>();
        for (List<String> route : routes) {
            Prefix to = destination(route);
            if (to != null && IpCommand.valueOf("table", route).equals(inTable)) {
                hops.putIfAbsent(to, hopOf.apply(route));
            }
        }
        return hops;
    }

    /** The destination is the first word, or the second after a route type other than unicast. */
    private @Nullable Prefix destination(List<String> route) {
        return route.stream()
                .limit(2)
                .map(word -> word.equals("default") ? new Prefix(rail.address(), 0) : Prefix.parse(word))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static String nextHop(List<String> route) {
        return route.get(0).equals(THROW) ? THROW : IpCommand.valueOf("via", route);
    }

    private String nextHopByThisLink(List<String> route) {
        String device = IpCommand.valueOf("dev", route);
        String via = IpCommand.valueOf("via", route);
        Prefix gateway = Prefix.parse(via);
        boolean sameLink = device.equals(rail.link()) || rail.others().contains(device);
        return sameLink && gateway != null && rail.linkSubnets().stream().anyMatch(each -> each.contains(gateway))
                ? via
                : THROW;
    }
}

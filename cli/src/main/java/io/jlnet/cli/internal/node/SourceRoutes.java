package io.jlnet.cli.internal.node;

import io.jlnet.internal.host.IpCommand;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.host.Prefix;
import io.jlnet.internal.host.SharedSubnet;
import io.jlnet.internal.host.SourceRouter;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives an address a rule that leads to a routing table of its interface. The table's number marks both as jlnet's, so
 * no record is kept, and any node can clear what a killed one has left.
 */
final class SourceRoutes implements SourceRouter {
    /** An interface's table is this plus its index. */
    private static final long FIRST_TABLE = 988_000_000;

    private static final long TABLES = 1_000_000;
    /** The last before the main table's, so that the site's own rules come first. */
    private static final String PRIORITY = "32765";

    private record Rule(boolean ipv6, @Nullable Prefix from, String table, boolean hasMoreConditions) {
        boolean isOurs() {
            return from != null
                    && table.matches("[0-9]{9}")
                    && Long.parseLong(table) >= FIRST_TABLE
                    && Long.parseLong(table) < FIRST_TABLE + TABLES;
        }
    }

    private final LinuxHost host;

    SourceRoutes(LinuxHost host) {
        this.host = host;
    }

    @Override
    public void route(SharedSubnet rail) throws IOException {
        boolean ipv6 = rail.isIpv6();
        Rule wanted = new Rule(
                ipv6, Prefix.of(rail.address()), Long.toString(FIRST_TABLE + rail.linkIndex() % TABLES), false);
        List<Rule> all = rules(ipv6);
        List<Rule> present = all.stream()
                .filter(rule -> Prefix.of(rail.address()).equals(rule.from))
                .toList();
        boolean siteHasOne = present.stream().anyMatch(rule -> !rule.isOurs() && !rule.hasMoreConditions);
        remove(
                present.stream()
                        .filter(rule -> rule.isOurs() && !rule.equals(wanted))
                        .toList(),
                all);
        if (!present.contains(wanted)) {
            if (siteHasOne) {
                return;
            }
            // The rule comes first and goes last, so that no table is left that no rule names.
            change("add", wanted);
        }
        for (List<String> change : new RailTable(rail, wanted.table).changes(routes(ipv6))) {
            IpCommand.run(ipv6, change);
        }
    }

    @Override
    public void removeUnused(List<InetAddress> own) throws IOException {
        List<Rule> all = new ArrayList<>(rules(false));
        if (host.hasIpv6()) {
            all.addAll(rules(true));
        }
        // Read after the rules, since a node takes its NID before it adds a rule.
        Set<Prefix> used = Stream.concat(own.stream(), host.addressesWithTcpNids().stream())
                .map(Prefix::of)
                .collect(Collectors.toSet());
        remove(
                all.stream()
                        .filter(rule -> rule.isOurs() && !used.contains(rule.from))
                        .toList(),
                all);
    }

    private static void remove(List<Rule> unused, List<Rule> all) throws IOException {
        for (Rule rule : unused) {
            boolean tableIsUsed = all.stream()
                    .anyMatch(other ->
                            other.ipv6 == rule.ipv6 && other.table.equals(rule.table) && !unused.contains(other));
            // Flushing a table that never had a route is an error.
            if (!tableIsUsed
                    && routes(rule.ipv6).stream()
                            .anyMatch(route -> IpCommand.valueOf("table", route).equals(rule.table))) {
                IpCommand.run(rule.ipv6, List.of("route", "flush", "table", rule.table));
            }
            change("del", rule);
        }
    }

    private static void change(String verb, Rule rule) throws IOException {
        IpCommand.run(
                rule.ipv6,
                List.of("rule", verb, "priority", PRIORITY, "from", String.valueOf(rule.from), "table", rule.table));
    }

    /** A plain rule reads "32765: from 10.0.0.1 lookup 7", perhaps with the protocol that made it. */
    private static List<Rule> rules(boolean ipv6) throws IOException {
        return IpCommand.run(ipv6, List.of("rule", "show")).stream()
                .map(line -> new Rule(
                        ipv6,
                        Prefix.parse(IpCommand.valueOf("from", line)),
                        IpCommand.valueOf("lookup", line),
                        line.indexOf("lookup") != 3))
                .toList();
    }

    private static List<List<String>> routes(boolean ipv6) throws IOException {
        return IpCommand.run(ipv6, List.of("route", "show", "table", "all"));
    }
}

package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The NIDs, routes and ports of the kernel's running LNet.
 *
 * @param nids null if they cannot be read, and then the routes are unknown too
 * @param acceptsHighPorts whether it has {@code accept=all}, as its peers then probably do
 */
record KernelNets(
        @Nullable List<Nid> nids, List<Route> routes, int acceptPort, int servicePort, boolean acceptsHighPorts) {

    /** Returns null unless the module is loaded. */
    static @Nullable KernelNets ofHost() {
        KernelFacts facts = new KernelFacts(Path.of("/"), List.of(), new BoundedReads(Duration.ofSeconds(10)));
        if (!facts.exists("sys/module/lnet")) {
            return null;
        }
        List<String[]> lines = table(facts, "nis");
        List<RunningState.Ni> nis = new RunningState(new KernelLnet(new Snapshot(facts.all))).nis();
        // The routes exist only while LNet is configured.
        List<String[]> routes = lines.size() > 1 ? table(facts, "routes") : List.of();
        boolean unconfigured =
                facts.get("unread/debugfs/nis").equals(KernelFacts.ABSENT) && facts.exists(KernelSurvey.DEBUGFS);
        return new KernelNets(
                facts.all.containsKey("lnet/debugfs/nis") || unconfigured
                        ? nis.stream().flatMap(KernelNets::nidOf).distinct().toList()
                        : null,
                routes.stream().flatMap(KernelNets::routeIn).toList(),
                port(facts, "lnet/parameters/accept_port", DriverSettings.DEFAULTS.acceptPort()),
                port(facts, "ko2iblnd/parameters/service", DriverSettings.DEFAULTS.servicePort()),
                facts.text("sys/module/lnet/parameters/accept").equals("all"));
    }

    private static List<String[]> table(KernelFacts facts, String name) {
        facts.store(
                "debugfs/" + name,
                () -> facts.reads.file(facts.path(KernelSurvey.DEBUGFS + name), KernelSurvey.MAX_TABLE_BYTES));
        return facts.get("debugfs/" + name)
                .lines()
                .map(line -> line.strip().split("\\s+"))
                .toList();
    }

    private static Stream<Nid> nidOf(RunningState.Ni ni) {
        try {
            return Stream.of(Nid.parse(ni.nid()));
        } catch (IllegalArgumentException unknownNet) {
            return Stream.empty();
        }
    }

    /** The columns are net, hops, priority, state and gateway. */
    private static Stream<Route> routeIn(String[] row) {
        try {
            return row.length == 5 && row[4].contains("@")
                    ? Stream.of(new Route(Net.parse(row[0]), Nid.parse(row[4]), Integer.parseInt(row[1]), (int)
                            Math.min(Integer.MAX_VALUE, Long.parseLong(row[2]))))
                    : Stream.empty();
        } catch (IllegalArgumentException unknownNet) {
            return Stream.empty();
        }
    }

    private static int port(KernelFacts facts, String parameter, int otherwise) {
        String text = facts.text("sys/module/" + parameter);
        return text.matches("[1-9]\\d{0,4}") ? Integer.parseInt(text) : otherwise;
    }

    List<Nid> nidsOn(Net net) {
        return nids == null
                ? List.of()
                : nids.stream().filter(nid -> nid.net().equals(net)).toList();
    }

    /** Returns the routes that the kernel would take to a net, the preferred ones first. */
    List<Route> routesTo(Net net) {
        return routes.stream()
                .filter(route -> route.net().equals(net) && nidsOn(net).isEmpty())
                .sorted(Comparator.comparingLong(Route::cost))
                .toList();
    }
}

package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.host.RdmaListeners;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.LnetException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads more of the running state, but only where the first facts point to a fault. */
record StateSurvey(KernelFacts facts) {
    static final String LATER = "-later";
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_CONNECTION_BYTES = 16 << 20;
    private static final int MAX_NETS = 4;
    private static final Pattern COMPLAINT = Pattern.compile(
            "(?:accept conn from|Connection to|Timed out|Timeout sending|rejected|reconnect|incompatible)");

    void read() {
        KernelLnet kernel = new KernelLnet(new Snapshot(facts.all));
        credits(new RunningState(kernel));
        connections(new RunningState(kernel));
        holders(kernel);
    }

    private void credits(RunningState state) {
        Map<String, Boolean> isShort = Map.of(
                "nis", state.nis().stream().anyMatch(ni -> ni.credits() < 0),
                "peers", state.peers("peers").stream().anyMatch(peer -> peer.credits() < 0 || peer.routerCredits() < 0),
                "buffers", state.pools("buffers").stream().anyMatch(pool -> pool.credits() < 0));
        if (isShort.containsValue(true)) {
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
        isShort.forEach((table, again) -> {
            if (again) {
                facts.store(
                        "debugfs/" + table + LATER,
                        () -> facts.reads.file(facts.path(KernelSurvey.DEBUGFS + table), MAX_BYTES));
            }
        });
        String lnetctl = facts.program("lnetctl");
        if (lnetctl != null && isShort.containsValue(true)) {
            counters(lnetctl, "net");
            if (isShort.getOrDefault("peers", false)) {
                counters(lnetctl, "peer");
            }
        }
    }

    /** The counts of sends tell a busy path from one that has stalled. */
    private void counters(String lnetctl, String listing) {
        if (!facts.get("lnetctl/" + listing).isEmpty()) {
            facts.store(
                    "lnetctl/" + listing + LATER,
                    () -> facts.reads.program(List.of(lnetctl, listing, "show", "-v", "2"), MAX_BYTES / 2));
        }
    }

    /** A connection shows that a complaint about its peer is history. */
    private void connections(RunningState state) {
        String lctl = facts.program("lctl");
        // That lnetctl has answered shows that the module is live, and not stuck.
        if (lctl == null || facts.get("lnetctl/net").isEmpty()) {
            return;
        }
        List<KernelLog.Entry> complaints = new KernelLog(state.kernel()).recent(COMPLAINT);
        state.nis().stream()
                .filter(ni -> Port.of(ni.nid()).isPresent())
                .map(ni -> RunningState.netOf(ni.nid()))
                .distinct()
                .filter(net -> complaints.stream().anyMatch(line -> line.text().contains("@" + net)))
                .limit(MAX_NETS)
                .forEach(net -> facts.store(
                        "connections/" + net,
                        () -> about(
                                complaints,
                                facts.reads.program(List.of(lctl, "--net", net, "conn_list"), MAX_CONNECTION_BYTES))));
    }

    /** Keeps one connection of each peer that the log names, since a server has thousands of others. */
    static BoundedReads.Text about(List<KernelLog.Entry> complaints, BoundedReads.Text listing) {
        Set<String> unseen = complaints.stream()
                .flatMap(line -> RunningState.nidsIn(line.text()))
                .collect(Collectors.toCollection(HashSet::new));
        StringBuilder kept = new StringBuilder();
        for (String line : listing.text().lines().toList()) {
            if (unseen.removeAll(RunningState.nidsIn(line).collect(Collectors.toSet()))) {
                kept.append(line).append('\n');
            }
        }
        return new BoundedReads.Text(kept.toString(), listing.cut());
    }

    private void holders(KernelLnet kernel) {
        KernelLog log = new KernelLog(kernel);
        if (kernel.isLoaded("lnet") && !log.all(TakenPortChecks.TCP).isEmpty()) {
            try {
                new HostSurvey()
                        .holders(List.of(), (int) Port.TCP.value(kernel))
                        .forEach(facts::put);
            } catch (LnetException e) {
                facts.put("unread/holders", String.valueOf(e.getMessage()));
            }
        }
        // With ko2iblnd the RDMA modules are loaded too, so the look-up loads none.
        if (kernel.isLoaded("ko2iblnd") && !log.all(TakenPortChecks.RDMA).isEmpty()) {
            RdmaListeners.read(Port.RDMA.value(kernel)).forEach(facts::put);
        }
    }
}

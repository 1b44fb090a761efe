package io.jlnet.internal.node.metrics;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The one list of metrics, for Prometheus and Micrometer alike. Names and labels must stay stable. */
public final class Metrics {
    /**
     * This many of the busiest peer NIDs have series of their own, and so do up to this many more of degraded peers.
     */
    static final int MAX_PEER_NIDS = 100;

    private record PeerNid(Sample.Remote peer, Gauges gauges) {
        long bytes() {
            return gauges.sentBytes() + gauges.receivedBytes();
        }
    }

    private final List<Metric> all = new ArrayList<>();

    private Metrics() {}

    /** Blocks briefly, off the loop. */
    public static List<Metric> read(ManagedNode node) {
        List<Metric> metrics = of(node.inspect(Admin::statistics), node.sample());
        metrics.addAll(UsageMetrics.of(node.usage()));
        metrics.addAll(UsageMetrics.ofLoop(node::loopLoad));
        return metrics;
    }

    static List<Metric> of(Map<Statistic, Long> totals, Sample sample) {
        Metrics metrics = new Metrics();
        metrics.addNode(totals);
        metrics.addInterfaces(sample.interfaces());
        metrics.addPeerCounts(sample);
        metrics.addPeers(sample.peers());
        return metrics.all;
    }

    private void addNode(Map<Statistic, Long> totals) {
        Function<Statistic, Map<Map<String, String>, Long>> total =
                statistic -> Map.of(Map.of(), totals.getOrDefault(statistic, 0L));
        counter("resends", "Messages that were tried again.", total.apply(Statistic.RESEND_COUNT));
        counter("protocol.errors", "Times that a peer broke the protocol.", total.apply(Statistic.ERRORS));
        counter("stalls", "Connections closed because the peer stalled.", total.apply(Statistic.STALL_COUNT));
        counter("denials", "Connections and messages that were not allowed.", total.apply(Statistic.DENIED_COUNT));
        counter("routed.messages", "Messages forwarded as a router.", total.apply(Statistic.ROUTE_COUNT));
        counter("routed.bytes", "Payload forwarded as a router.", total.apply(Statistic.ROUTE_LENGTH));
        Map<Map<String, String>, Long> failures = new HashMap<>();
        for (Failure kind : Failure.values()) {
            failures.put(Map.of("kind", kind.name().toLowerCase(Locale.ROOT)), totals.getOrDefault(kind.statistic, 0L));
        }
        counter("send.failures", "Tries to send a message that failed.", failures);
        Map<Map<String, String>, Long> refusals = new HashMap<>();
        for (Limit limit : Limit.values()) {
            refusals.put(
                    Map.of("limit", Setting.of(limit).key()), totals.getOrDefault(Statistic.refusalsAt(limit), 0L));
        }
        counter("limit.refusals", "What was refused at a limit.", refusals);
    }

    private void addInterfaces(List<Sample.Local> interfaces) {
        Map<Map<String, String>, Sample.Local> byLabels = new HashMap<>();
        interfaces.forEach(
                local -> byLabels.put(Map.of("nid", label(local.gauges().nid())), local));
        gauge("interface.up", "1 if the interface is up.", values(byLabels, local -> local.up() ? 1 : 0));
        addGauges("interface", byLabels, Sample.Local::gauges);
    }

    /** A client id is new at each start, and each would leave its series behind in the database. */
    private static String label(Nid own) {
        return (own.isClient() ? own.withoutPort() : own).toString();
    }

    /** Every net has its series from the start, so that an alert sees 0 and not a gap. */
    private void addPeerCounts(Sample sample) {
        Map<Map<String, String>, Long> counts = new HashMap<>();
        counts.put(transportLabels(Sample.Remote.NO_TRANSPORT, true), 0L);
        for (Sample.Local local : sample.interfaces()) {
            Nid nid = local.gauges().nid();
            if (!nid.equals(Nid.LO)) {
                counts.put(transportLabels(nid.net().toString(), false), 0L);
                counts.put(transportLabels(nid.net().toString(), true), 0L);
            }
        }
        sample.peers().forEach(peer -> counts.merge(transportLabels(peer.transport(), peer.degraded()), 1L, Long::sum));
        gauge("peers", "All known peers, by the net that carries their traffic.", counts);
    }

    private static Map<String, String> transportLabels(String transport, boolean degraded) {
        return Map.of("transport", transport, "degraded", String.valueOf(degraded));
    }

    /** Counts are by NID, since their sum over a peer would jump or fall whenever its NIDs change. */
    private void addPeers(List<Sample.Remote> peers) {
        List<PeerNid> busiestFirst = peers.stream()
                .filter(peer -> !peer.nid().isClient())
                .flatMap(peer -> peer.interfaces().stream().map(each -> new PeerNid(peer, each)))
                .sorted(Comparator.comparingLong(PeerNid::bytes).reversed())
                .toList();
        Map<Map<String, String>, PeerNid> byLabels = new HashMap<>();
        Map<Map<String, String>, Long> degraded = new HashMap<>();
        Stream.concat(
                        busiestFirst.stream().limit(MAX_PEER_NIDS),
                        busiestFirst.stream()
                                .skip(MAX_PEER_NIDS)
                                .filter(each -> each.peer.degraded())
                                .limit(MAX_PEER_NIDS))
                .forEach(each -> {
                    String peer = each.peer.nid().toString();
                    byLabels.put(Map.of("peer", peer, "nid", each.gauges.nid().toString()), each);
                    degraded.put(
                            Map.of("peer", peer, "transport", each.peer.transport()), each.peer.degraded() ? 1L : 0L);
                });
        gauge("peer.degraded", "1 if a path that would otherwise carry the peer's traffic has failed.", degraded);
        addGauges("peer", byLabels, PeerNid::gauges);
    }

    private <T> void addGauges(String side, Map<Map<String, String>, T> rows, Function<T, Gauges> gauges) {
        Function<ToLongFunction<Gauges>, Map<Map<String, String>, Long>> column =
                field -> values(rows, row -> field.applyAsLong(gauges.apply(row)));
        counter(side + ".sent.messages", "Messages sent.", column.apply(Gauges::sent));
        counter(side + ".sent.bytes", "Payload sent.", column.apply(Gauges::sentBytes));
        counter(side + ".received.messages", "Messages received.", column.apply(Gauges::received));
        counter(side + ".received.bytes", "Payload received.", column.apply(Gauges::receivedBytes));
        counter(side + ".dropped.messages", "Messages dropped.", column.apply(Gauges::dropped));
        gauge(side + ".credits", "Free send credits; below 0 when messages wait.", column.apply(Gauges::credits));
        gauge(side + ".credits.max", "All send credits.", column.apply(Gauges::maxCredits));
        gauge(side + ".health", "Health of the best path, 0 to 1000.", column.apply(Gauges::health));
    }

    private static <T> Map<Map<String, String>, Long> values(
            Map<Map<String, String>, T> rows, ToLongFunction<T> value) {
        Map<Map<String, String>, Long> series = new HashMap<>();
        rows.forEach((labels, row) -> series.put(labels, value.applyAsLong(row)));
        return series;
    }

    private void counter(String name, String help, Map<Map<String, String>, Long> series) {
        all.add(new Metric("jlnet." + name, true, help, series));
    }

    private void gauge(String name, String help, Map<Map<String, String>, Long> series) {
        all.add(new Metric("jlnet." + name, false, help, series));
    }
}

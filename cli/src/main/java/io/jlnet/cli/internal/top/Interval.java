package io.jlnet.cli.internal.top;

import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What happened between two samples. The busiest peers come first, and of idle ones the degraded. */
record Interval(double seconds, List<InterfaceRow> interfaces, List<PeerRow> peers) {
    record InterfaceRow(Nid nid, String status, Rates rates) {}

    record PeerRow(Nid nid, String transport, boolean degraded, Rates rates) {}

    private static final Comparator<PeerRow> BUSIEST_FIRST = Comparator.<PeerRow>comparingDouble(
                    peer -> peer.rates.bytes())
            .thenComparingDouble(peer -> peer.rates.messages())
            .thenComparing(PeerRow::degraded)
            .reversed();

    /** Rates are taken NID by NID, so that a peer which gains or loses one shows no jump. */
    static Interval between(Sample before, Sample now) {
        // 0@lo is always there.
        double seconds = Rates.secondsBetween(
                before.interfaces().get(0).gauges(), now.interfaces().get(0).gauges());
        Map<Nid, Gauges> locals = new HashMap<>();
        before.interfaces().forEach(local -> locals.put(local.gauges().nid(), local.gauges()));
        Map<Nid, Gauges> remotes = new HashMap<>();
        before.peers().forEach(peer -> peer.interfaces().forEach(each -> remotes.put(each.nid(), each)));

        List<InterfaceRow> interfaces = new ArrayList<>();
        for (Sample.Local local : now.interfaces()) {
            Nid nid = local.gauges().nid();
            interfaces.add(new InterfaceRow(
                    nid, local.up() ? "up" : "down", Rates.between(locals.get(nid), local.gauges(), seconds)));
        }
        List<PeerRow> peers = new ArrayList<>();
        for (Sample.Remote peer : now.peers()) {
            Rates sum = peer.interfaces().stream()
                    .map(each -> Rates.between(remotes.get(each.nid()), each, seconds))
                    .reduce(Rates::plus)
                    .orElseThrow();
            peers.add(new PeerRow(peer.nid(), peer.transport(), peer.degraded(), sum));
        }
        peers.sort(BUSIEST_FIRST);
        return new Interval(seconds, interfaces, peers);
    }

    Map<String, Object> toTree() {
        return Tree.of(
                "seconds",
                Rates.rounded(seconds),
                "interfaces",
                interfaces.stream()
                        .map(row -> row.rates.addTo(Tree.of("nid", row.nid, "status", row.status)))
                        .toList(),
                "peers",
                peers.stream()
                        .map(row -> row.rates.addTo(
                                Tree.of("nid", row.nid, "transport", row.transport, "degraded", row.degraded)))
                        .toList());
    }
}

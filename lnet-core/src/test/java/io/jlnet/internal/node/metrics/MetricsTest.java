package io.jlnet.internal.node.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static Map<Map<String, String>, Long> series(List<Metric> metrics, String name) {
        return metrics.stream()
                .filter(metric -> metric.name().equals(name))
                .findFirst()
                .orElseThrow()
                .series();
    }

    private static Nid nid(int number) {
        return Nid.parse("10.1." + number / 256 + "." + number % 256 + "@tcp");
    }

    @Test
    void countsWhatWasSentWhateverIsReset() throws Exception {
        TestNetwork network = new TestNetwork(1);
        try (ManagedNode node = (ManagedNode) network.node("10.0.0.1@tcp").start();
                Node peer = network.node("10.0.0.2@tcp").start()) {
            node.administer(admin -> admin.set(Setting.DISCOVERY, 0));
            ((ManagedNode) peer).administer(admin -> admin.set(Setting.DISCOVERY, 0));
            for (int i = 0; i < 3; i++) {
                node.ping(peer.nids().get(0), Duration.ofSeconds(20)).get();
            }
            node.administer(Admin::resetStatistics);
            List<Metric> metrics = Metrics.read(node);

            assertThat(series(metrics, "jlnet.interface.sent.messages"))
                    .isEqualTo(Map.of(Map.of("nid", "0@lo"), 0L, Map.of("nid", "10.0.0.1@tcp"), 3L));
            assertThat(series(metrics, "jlnet.peer.received.bytes"))
                    .isEqualTo(Map.of(
                            Map.of("peer", "10.0.0.2@tcp", "nid", "10.0.0.2@tcp"),
                            node.counters().receivedBytes()));
            assertThat(series(metrics, "jlnet.peers"))
                    .containsEntry(Map.of("transport", "tcp", "degraded", "false"), 1L)
                    .containsEntry(Map.of("transport", "tcp", "degraded", "true"), 0L);
        }
    }

    @Test
    void aSampleOfManyTurnsAgreesWithPeerShow() throws Exception {
        try (ManagedNode node =
                (ManagedNode) new TestNetwork(1).node("10.0.0.1@tcp").start()) {
            node.administer(admin -> {
                for (int i = 1; i <= 300; i++) {
                    admin.addPeer(List.of(nid(i)), true);
                }
                admin.addPeer(List.of(Nid.parse("10.2.0.1@o2ib")), true);
                admin.addPeer(List.of(nid(400), nid(401)), true);
                admin.setHealth(List.of(nid(7)), local -> true, nid(7)::equals, 0);
            });
            assertThat(node.sample().peers())
                    .hasSize(302)
                    .zipSatisfy(node.peers(), (sampled, shown) -> {
                        assertThat(sampled.nid()).isEqualTo(shown.primaryNid());
                        assertThat(sampled.degraded())
                                .isEqualTo(shown.transport().isDegraded());
                        assertThat(sampled.transport())
                                .isEqualTo(Objects.toString(shown.transport().net(), "none"));
                        assertThat(sampled.interfaces()).hasSameSizeAs(shown.interfaces());
                    })
                    .filteredOn(Sample.Remote::degraded)
                    .extracting(peer -> peer.nid().toString())
                    .containsExactly("10.1.0.7@tcp", "10.2.0.1@o2ib");
        }
    }

    @Test
    void onlyTheBusiestAndSomeDegradedPeersHaveSeries() {
        List<Sample.Remote> peers = IntStream.rangeClosed(1, 10_000)
                .mapToObj(i -> new Sample.Remote(
                        "tcp", i <= 500, List.of(new Gauges(nid(i), 0, 0, 1, i, 0, 0, 0, 8, 8, 1000))))
                .toList();
        List<Metric> metrics = Metrics.of(Map.of(), new Sample(List.of(), peers));

        assertThat(series(metrics, "jlnet.peer.sent.bytes").values())
                .hasSize(2 * Metrics.MAX_PEER_NIDS)
                .allMatch(bytes -> bytes > 9_900 || (bytes > 400 && bytes <= 500));
        assertThat(metrics).allMatch(metric -> metric.series().size() <= 2 * Metrics.MAX_PEER_NIDS);
        assertThat(series(metrics, "jlnet.peers"))
                .containsEntry(Map.of("transport", "tcp", "degraded", "false"), 9_500L)
                .containsEntry(Map.of("transport", "tcp", "degraded", "true"), 500L);
    }
}

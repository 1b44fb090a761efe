package io.jlnet.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class NodeMetricsTest {
    private final TestNetwork network = new TestNetwork(1);
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void metersFollowThePeersOfEachNode() throws Exception {
        try (Node a = network.node("10.0.0.1@tcp").start();
                Node b = network.node("10.0.0.2@tcp").start();
                NodeMetrics ofA = new NodeMetrics(a, Tags.of("node", "a"));
                NodeMetrics ofB = new NodeMetrics(b, Tags.of("node", "b"))) {
            ofA.bindTo(registry);
            ofB.bindTo(registry);
            assertThat(registry.get("jlnet.interface.up").tag("nid", "0@lo").gauges())
                    .hasSize(2);

            a.ping(b.nids().get(0), Duration.ofSeconds(20)).get();
            Nid other = Nid.parse("10.0.0.3@tcp");
            a.topology().addPeer(List.of(other));
            ofA.refresh();
            assertThat(registry.get("jlnet.peer.received.bytes")
                            .tags("node", "a", "peer", "10.0.0.2@tcp")
                            .functionCounter()
                            .count())
                    .isPositive();
            assertThat(registry.find("jlnet.peer.health").gauges()).hasSize(2);

            a.topology().removePeer(other);
            ofA.refresh();
            assertThat(registry.find("jlnet.peer.health").gauges()).hasSize(1);
        }
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void aBlockedLoopShowsWhileItIsBlocked() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore unblock = new Semaphore(0);
        try (Node node = network.node("10.0.0.1@tcp").start();
                NodeMetrics metrics = new NodeMetrics(node)) {
            metrics.bindTo(registry);
            FunctionCounter slow = registry.get("jlnet.loop.slow.microseconds").functionCounter();
            node.loop().execute(() -> {
                entered.release();
                unblock.acquireUninterruptibly();
            });
            try {
                entered.acquire();
                Thread.sleep(20);
                double before = slow.count();
                Thread.sleep(20);
                assertThat(slow.count() - before).isGreaterThanOrEqualTo(19_000);
            } finally {
                unblock.release();
            }
        }
    }

    @Test
    void callsHaveATimerAndBuckets() throws Exception {
        try (Node node = network.node("10.0.0.1@tcp").start();
                NodeMetrics metrics = new NodeMetrics(node);
                RpcClient client = Rpc.client(node)) {
            metrics.bindTo(registry);
            RpcServer server = Rpc.serve(node, Service.named("s").withInline(7, (body, reply) -> {}));
            try (server) {
                for (int calls = 1; calls <= 2; calls++) {
                    client.newCall(node.nids().get(0), "s").operation(7).call();
                    metrics.refresh();
                    assertThat(registry.get("jlnet.rpc.client.duration")
                                    .tags("service", "s", "operation", "7")
                                    .functionTimer()
                                    .count())
                            .isEqualTo((double) calls);
                    assertThat(registry.get("jlnet.rpc.server.duration.histogram")
                                    .tags("le", "+Inf")
                                    .functionCounter()
                                    .count())
                            .isEqualTo((double) calls);
                }
            }
        }
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void theyEndWithTheNode() throws Exception {
        Node node = network.node("10.0.0.1@tcp").start();
        NodeMetrics metrics = new NodeMetrics(node);
        try (node) {
            metrics.bindTo(registry);
        }
        assertThat(registry.getMeters()).isNotEmpty();
        metrics.refresh();
        assertThat(registry.getMeters()).isEmpty();
        assertThatThrownBy(() -> metrics.bindTo(registry)).isInstanceOf(IllegalStateException.class);
    }
}

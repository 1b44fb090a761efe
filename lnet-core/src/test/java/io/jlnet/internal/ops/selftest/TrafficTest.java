package io.jlnet.internal.ops.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.selftest.load.Outcome;
import io.jlnet.internal.ops.selftest.load.Plan;
import io.jlnet.internal.ops.selftest.load.Run;
import io.jlnet.internal.ops.selftest.node.TestNode;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real clients against real test nodes. */
@Tag("slow")
class TrafficTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    private final TestNetwork network = new TestNetwork(1);

    private static Run start(Node client, Node server, Workload workload, int concurrency, Duration duration) {
        return Run.start(
                client, new Plan(server.nids(), workload, concurrency, Duration.ZERO, duration, LONG, LONG), LONG);
    }

    @ParameterizedTest
    @CsvSource({"PING, 0, NONE, 1024", "READ, 8, SIMPLE, 3", "READ, 1048576, FULL, 40", "WRITE, 1048576, FULL, 40"})
    void twoClientsShareAServerWhosePoolIsSmall(Kind kind, int size, Check check, int concurrency) throws Exception {
        try (Node server = network.node("10.0.0.1@tcp").poolBytes(3 << 20).start();
                Node first = network.node("10.0.0.2@tcp").poolBytes(1 << 20).start();
                Node second = network.node("10.0.0.3@tcp").start()) {
            TestNode serving = TestNode.start(server);
            Workload workload = new Workload(kind, size, check);
            Run longer = start(first, server, workload, concurrency, LONG);
            RawPeer.eventually(() -> longer.reading().operations() > 0);
            assertClean(start(second, server, workload, concurrency, Duration.ofMillis(50))
                    .await(LONG));
            long before = longer.reading().operations();
            RawPeer.eventually(() -> longer.reading().operations() > before);
            longer.stop();
            assertClean(longer.await(LONG));
            serving.close();
        }
    }

    private static void assertClean(Outcome outcome) {
        assertThat(outcome.failure()).isNull();
        assertThat(outcome.errors()).isZero();
        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.reading().operations())
                .isPositive()
                .isEqualTo(outcome.latency().count());
    }

    @Test
    void theWarmUpIsNotCounted() throws Exception {
        try (Node node = network.node("10.0.0.1@tcp").progress(Progress.CALLER).start()) {
            TestNode serving = TestNode.start(node);
            Plan plan = new Plan(node.nids(), Workload.PING, 1, Duration.ofMillis(50), Duration.ofNanos(1), LONG, LONG);
            Outcome outcome = Run.start(node, plan, LONG).await(LONG);
            assertClean(outcome);
            assertThat(outcome.reading().operations()).isOne();
            serving.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"PING, 0, NONE", "READ, 16384, FULL", "WRITE, 16384, FULL", "WRITE, 64, NONE"})
    void neitherSideAllocatesForAnRpc(Kind kind, int size, Check check) throws Exception {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Node node = network.node("10.0.0.1@tcp").start()) {
            TestNode serving = TestNode.start(node);
            Plan plan = new Plan(List.of(Nid.LO), new Workload(kind, size, check), 4, Duration.ZERO, LONG, LONG, LONG);
            Run run = Run.start(node, plan, LONG);
            Supplier<Long> allocated =
                    () -> CompletableFuture.supplyAsync(threads::getCurrentThreadAllocatedBytes, node.loop())
                            .join();
            RawPeer.eventually(() -> run.reading().operations() > 5000);
            long bytesBefore = allocated.get();
            long messagesBefore = node.counters().sent();
            RawPeer.eventually(() -> node.counters().sent() > messagesBefore + 100_000);
            long bytes = allocated.get() - bytesBefore;
            run.stop();
            assertClean(run.await(LONG));
            serving.close();
            // The keep-alives and this test's own questions take a little.
            assertThat(bytes).as("bytes for 25,000 RPCs or more").isLessThan(100_000);
        }
    }
}

package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.RpcClient;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A peer that asks for much and then reads nothing, while another works on. */
@Tag("slow")
@Timeout(300)
class SlowConsumerTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int SIZE = (1 << 20) - 1;

    private Journal journal;
    private int port;

    @BeforeEach
    void prepare(@TempDir Path folder) throws IOException {
        journal = new Journal(folder);
        port = new LoopbackNodes().port();
    }

    @Test
    void aClientThatStopsReadingHoldsOnlyItsQuota() throws Exception {
        int calls = 4 * CheckedService.CALLS_PER_PEER;
        try (Remote server = Remote.loadNode(LoopbackNodes.freshNid(), port, journal);
                LoadNode other = start();
                Node slow = LoadNode.onTcp(LoopbackNodes.freshNid(), port)
                        .poolBytes((calls + 1L) << 20)
                        .progress(Progress.CALLER)
                        .start()) {
            RpcClient client = Rpc.client(slow);
            List<CallLoop> callLoops = Stream.generate(() ->
                            client.newCall(server.nid, CheckedService.NAME).timeout(TIMEOUT))
                    .limit(calls)
                    .map(call -> new CallLoop(slow, journal, call, SIZE))
                    .toList();
            callLoops.get(0).run(2, Duration.ZERO);
            drive(slow, () -> callLoops.get(0).successes() == 2);
            Map<Gauge, Long> before = server.gauges();

            // A client that polled while the server answered would read some replies.
            server.signal("STOP");
            long sent = slow.counters().sent();
            callLoops.forEach(callLoop -> callLoop.run(1, Duration.ZERO));
            drive(slow, () -> slow.counters().sent() >= sent + calls);
            server.signal("CONT");
            for (int turn = 0; turn < 1000 && server.count("serving") < CheckedService.CALLS_PER_PEER / 2; turn++) {
                Thread.sleep(20);
            }
            other.addLanes(server.nid, TIMEOUT);
            workBeyondTheResends(other);
            other.rest();
            assertThat(server.count("serving")).isBetween(1L, (long) CheckedService.CALLS_PER_PEER);
            Map<Gauge, Long> held = server.gauges();
            assertThat(held.get(Gauge.DIRECT) - before.get(Gauge.DIRECT))
                    .isLessThan((CheckedService.CALLS_PER_PEER << 10) + Gauge.DIRECT.slack);
            assertThat(held.get(Gauge.HEAP) - before.get(Gauge.HEAP)).isLessThan(4 << 10);

            drive(slow, () -> callLoops.stream().allMatch(CallLoop::isReleased));
            // On a slow machine the client has been silent for long enough to lose the calls that ran.
            assertThat(callLoops.stream().map(CallLoop::lastFailure).filter(Objects::nonNull))
                    .hasSizeLessThanOrEqualTo(CheckedService.CALLS_PER_PEER)
                    .noneMatch(failure -> failure.reason() == Reason.BUSY);
            server.ask("idle");
            server.ask("whole-pool");
            journal.assertNoFault();
        }
    }

    @Test
    void sendsToAStoppedPeerWaitInTheCallersOwnMemory() throws Exception {
        int puts = 2000;
        try (Remote stopped = Remote.loadNode(LoopbackNodes.freshNid(), port, journal);
                LoadNode other = start();
                LoadNode sender = start();
                Buffer data = sender.node.buffers().allocate(SIZE)) {
            sender.node.discover(stopped.nid, TIMEOUT).get();
            sender.addLanes(other.node.nids().get(0), TIMEOUT);
            stopped.signal("STOP");
            Map<Gauge, Long> before = Gauge.read();
            List<CompletableFuture<Long>> sent = Stream.generate(sender.node::newTransfer)
                    .limit(puts)
                    .map(put -> put.to(stopped.nid)
                            .portal(9)
                            .buffer(data)
                            .acknowledged(false)
                            .timeout(TIMEOUT)
                            .put())
                    .toList();
            workBeyondTheResends(sender);
            sender.rest();
            assertThat(sent.stream().filter(CompletableFuture::isDone))
                    .as("what the sockets hold")
                    .hasSizeLessThan(100);
            Map<Gauge, Long> held = Gauge.read();
            assertThat(held.get(Gauge.DIRECT) - before.get(Gauge.DIRECT)).isLessThan(Gauge.DIRECT.slack);
            assertThat(held.get(Gauge.HEAP) - before.get(Gauge.HEAP)).isLessThan(16 << 10);

            stopped.signal("CONT");
            assertThat(sent).allMatch(put -> put.join() == SIZE);
            journal.assertNoFault();
        }
    }

    private LoadNode start() throws LnetException {
        return new LoadNode(LoadNode.onTcp(LoopbackNodes.freshNid(), port).start(), journal);
    }

    /** Long enough for the first time-outs of bulk, and for health probes, to come into play. */
    private static void workBeyondTheResends(LoadNode loadNode) throws InterruptedException {
        loadNode.run(Duration.ofMillis(20));
        Thread.sleep(3000);
        loadNode.awaitProgress();
        assertThat(loadNode.failures()).isZero();
    }

    private static void drive(Node node, BooleanSupplier done) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!done.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            node.loop().poll(Duration.ofMillis(10));
        }
    }
}

package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams under faults, in virtual time. {@code src/test/simulate --streams} runs any number of further seeds. */
class StreamSimulationTest {
    private static final StreamUser.Plan NOTHING = plan(0);
    private static final StreamUser.Plan ENDLESS = plan(1L << 40);

    private final StreamPairs pairs = new StreamPairs(StreamOptions.defaults());
    private RpcScenario scenario;

    private static StreamUser.Plan plan(long length) {
        return new StreamUser.Plan(7, length, StreamUser.Ending.ORDERLY);
    }

    @AfterEach
    void close() {
        if (scenario != null) {
            scenario.close();
        }
    }

    private StreamPairs.Pair open(StreamPairs with, StreamUser.Plan up) {
        return with.open(scenario.clients.get(0), scenario.server, scenario.server.nids.get(0), up, NOTHING);
    }

    private StreamPairs.Pair openIdle() {
        StreamPairs.Pair pair =
                pairs.open(scenario.clients.get(0), scenario.server, scenario.server.nids.get(0), ENDLESS, ENDLESS);
        pair.users().forEach(user -> user.writes = false);
        return pair;
    }

    private long messagesSent() {
        return scenario.cluster.machines.stream()
                .mapToLong(each -> each.node.engine.statistics.counters().sent())
                .sum();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void everyByteArrivesUnderFaults(long seed) {
        assertThat(StreamSimulation.run(seed, null).counts().of("stream KiB checked"))
                .isPositive();
    }

    @Test
    @Tag("slow")
    @Timeout(600)
    void everyByteArrivesInManyRunsThatRepeatExactly() {
        EventCounts total = new EventCounts();
        for (int seed = 3; seed < 100; seed++) {
            total.add(StreamSimulation.run(seed, null).counts());
        }
        assertThat(total.of("streams completed")).isGreaterThan(200);
        assertThat(StreamSimulation.run(3, null).traceHash())
                .isEqualTo(StreamSimulation.run(3, null).traceHash());
    }

    @Test
    @Tag("slow")
    void aStreamLeavesACutRdmaRailWithinThreeSecondsAndReturns() {
        scenario = new RpcScenario(List.of(twoRails(1), twoRails(2)));
        StreamPairs.Pair pair = open(pairs, ENDLESS);
        pair.client().writePause = 2 * Clock.SECOND / 10;
        scenario.await(60, () -> pair.server().read > 4 << 20);
        int address = NetworkPaths.addressOf(scenario.server.nids.get(0));
        Runnable mend = scenario.cluster.paths.cut((from, to) -> from == address || to == address);
        scenario.context.pass(10 * Clock.MILLI);
        long stalledAt = pair.server().read;
        scenario.await(3, () -> pair.server().read > stalledAt + (1 << 20));
        assertThat(netInUse()).isEqualTo("tcp");

        mend.run();
        pair.client().largestWrite = 50_000;
        scenario.await(60, () -> netInUse().equals("o2ib"));
        long returnedAt = pair.server().read;
        scenario.await(10, () -> pair.server().read > returnedAt + 100_000);
        assertThat(pair.users()).allMatch(user -> user.failure == null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    @Tag("slow")
    void aSlowLinkIsNotWastedAndSmallFramesPassTheBulk(String net) {
        scenario = new RpcScenario(List.of(machine("10.0.0.1@" + net), machine("10.0.0.2@" + net)), new LinkRate(10));
        for (int i = 0; i < 8; i++) {
            open(pairs, plan(4 << 20));
        }
        scenario.context.pass(2 * Clock.SECOND);
        StreamPairs.Pair small = open(pairs, plan(100));
        // On o2ib, small frames share a queue pair with the bulk that is under way.
        scenario.await(net.equals("tcp") ? 2 : 20, () -> small.server().read == 100);
        // The link needs 27 s.
        scenario.await(30, () -> pairs.all.stream().allMatch(StreamPairs.Pair::isOver));
        assertThat(scenario.context.clock.now()).isLessThan(30 * Clock.SECOND);
        assertThat(pairs.all)
                .allMatch(pair -> pair.server().read == pair.server().in.length());
    }

    private String netInUse() {
        return String.valueOf(scenario.clients
                .get(0)
                .node
                .admin
                .transportTo(scenario.server.nids.get(0))
                .net());
    }

    private static MachineConfig twoRails(int number) {
        return machine("10.0.0." + number + "@o2ib", "10.0.1." + number + "@tcp");
    }

    private static MachineConfig machine(String... nids) {
        List<NetConfig> nets =
                Arrays.stream(nids).map(Nid::parse).map(NetConfig::of).toList();
        return new MachineConfig(
                nids[0], false, nets, List.of(), Map.of(), Duration.ofSeconds(50), 64 << 20, 256 << 20);
    }

    @Test
    void readersThatStopKeepToTheBudgetsAndHoldUpNoOther() {
        scenario = new RpcScenario("tcp", 1);
        StreamPairs tight =
                new StreamPairs(StreamOptions.defaults().withSendBytes(4 << 20).withReceiveBytes(4 << 20));
        for (int i = 0; i < 20; i++) {
            open(tight, ENDLESS).server().reads = false;
        }
        scenario.context.pass(100 * Clock.SECOND);
        assertThat(scenario.cluster.machines)
                .allSatisfy(
                        each -> assertThat(each.node.buffers.use().usedBytes()).isBetween(1L << 20, 2L << 20));
        StreamPairs.Pair quick = open(tight, plan(3 << 20));
        scenario.await(1, quick::isOver);
        assertThat(quick.server().read).isEqualTo(3 << 20);
        assertThat(tight.all).allMatch(pair -> pair.client().failure == null);
    }

    @Test
    @Tag("slow")
    void idleStreamsPinNothingAndShareOneProbe() {
        scenario = new RpcScenario("tcp", 1);
        for (int i = 0; i < 200; i++) {
            StreamPairs.Pair pair = openIdle();
            scenario.await(1, () -> pair.server().stream != null && pair.client().stream != null);
            pair.client().largestWrite = 50_000;
            pair.client().writeOnce();
        }
        scenario.context.pass(5 * Clock.SECOND);
        long before = messagesSent();
        scenario.context.pass(60 * Clock.SECOND);
        // A probe and its answer each way, every 5 s.
        assertThat(messagesSent() - before).isBetween(24L, 52L);
        assertThat(scenario.cluster.machines)
                .allMatch(each -> each.node.buffers.use().usedBytes() == 0);
        assertThat(pairs.all).allMatch(pair -> pair.server().read > 0 && !pair.server().done);
    }

    private void assertAllFail(long seconds, Reason reason, Runnable fault) {
        scenario = new RpcScenario("tcp", 1);
        for (int i = 0; i < 10; i++) {
            openIdle();
        }
        scenario.context.pass(Clock.SECOND);
        fault.run();
        scenario.await(seconds, () -> pairs.all.stream().allMatch(pair -> pair.client().done));
        assertThat(pairs.all)
                .allSatisfy(pair -> assertThat(pair.client().failure.reason()).isEqualTo(reason));
    }

    @Test
    @Tag("slow")
    void aClosedStreamWaitsForAPeerThatReadsTooSlowlyToFetchMore() throws LnetException {
        scenario = new RpcScenario("tcp", 1);
        StreamPairs.Pair pair = openIdle();
        pair.server().reads = false;
        scenario.await(1, () -> pair.server().stream != null && pair.client().stream != null);
        Stream near = pair.client().stream;
        // Small chunks fill the reader's room, and it takes 16 of them to make room for the last piece.
        for (int i = 0; i <= 64; i++) {
            near.write(ByteBuffer.allocate(i < 64 ? 40_000 : 1 << 20));
            near.flush();
            scenario.context.pass(50 * Clock.MILLI);
        }
        near.close();
        for (int i = 0; i < 20; i++) {
            scenario.context.pass(5 * Clock.SECOND);
            pair.server().stream.read().close();
        }
        CompletableFuture<Void> ended = near.whenEnded();
        scenario.await(1, ended::isDone);
        assertThat(ended).isCompleted();
    }

    @Test
    void aRestartEndsEveryIdleStream() {
        assertAllFail(
                3,
                Reason.PEER_RESTARTED,
                () -> scenario.server.node.close(() -> {
                    scenario.server.boot();
                    pairs.endpoint(scenario.server.node);
                }));
    }

    @Test
    void anExitEndsEveryIdleStream() {
        assertAllFail(7, Reason.NOT_LISTENING, () -> scenario.kill(scenario.server, false));
    }

    @Test
    void silenceEndsEveryIdleStream() {
        assertAllFail(32, Reason.TIMED_OUT, () -> scenario.cluster.paths.cut((from, to) -> true));
    }

    @Test
    @Tag("slow")
    void aClosedStreamWhosePeerReadsNothingIsResetAfterAMinute() {
        scenario = new RpcScenario("tcp", 1);
        StreamPairs.Pair pair = open(pairs, new StreamUser.Plan(0, 6 << 20, StreamUser.Ending.CLOSE));
        pair.server().reads = false;
        scenario.await(1, () -> pair.client().done);
        CompletableFuture<Void> ended = pair.client().stream.whenEnded();
        scenario.context.pass(55 * Clock.SECOND);
        assertThat(ended).isNotDone();
        scenario.await(10, ended::isCompletedExceptionally);
    }
}

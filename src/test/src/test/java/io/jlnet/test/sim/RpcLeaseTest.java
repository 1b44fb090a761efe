package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.Service;
import io.jlnet.test.sim.RpcScenario.Outcomes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that die, stop or pause with calls open, in virtual time on both drivers. */
class RpcLeaseTest {
    private static final int HOLD = 0;
    private static final int ANSWER = 1;
    private static final int QUOTA = 128;
    private static final long FOR_EVER = 3600 * Clock.SECOND;

    private final List<Request> held = new ArrayList<>();
    private final Outcomes outcomes = new Outcomes();

    private RpcScenario start(String net, int clients) {
        RpcScenario run = new RpcScenario(net, clients);
        run.serve(service -> service.with(HOLD, held::add).with(ANSWER, Request::reply));
        return run;
    }

    private void fillQuota(RpcScenario run, Machine client) {
        for (int i = 0; i < QUOTA; i++) {
            outcomes.send(run.call(client, HOLD).timeout(Duration.ofHours(1)));
        }
        run.context.pass(Clock.SECOND);
    }

    private static void assertServed(RpcScenario run, Machine client, long seconds) {
        Outcomes one = new Outcomes();
        one.send(run.call(client, ANSWER));
        run.await(seconds, one::areAllIn);
        assertThat(one.failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void stoppedClientsHoldUpNoOtherAndLoseTheirCalls(String net) {
        try (RpcScenario run = start(net, 7)) {
            run.clients.subList(0, 6).forEach(client -> fillQuota(run, client));
            run.clients.subList(0, 6).forEach(client -> client.node.pauses.begin(20 * Clock.SECOND));
            int running = held.size();
            assertServed(run, run.clients.get(6), 1);
            run.await(12, () -> held.stream().allMatch(Request::isCancelled));

            run.context.pass(20 * Clock.SECOND);
            assertThat(outcomes.failures)
                    .hasSizeGreaterThanOrEqualTo(running)
                    .allMatch(failure -> failure.reason() == Reason.TIMED_OUT
                            && failure.getMessage().contains("client"));
            assertThat(held).as("those that had only waited").hasSize(6 * QUOTA);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aRestartedClientIsNotLockedOutByItsDeadCalls(String net) {
        try (RpcScenario run = start(net, 1)) {
            Machine client = run.clients.get(0);
            Incarnation old = client.node;
            fillQuota(run, client);
            run.kill(client, true);
            run.await(1, () -> client.node != old);
            run.context.pass(Clock.MILLI);
            assertServed(run, client, 6);
            assertThat(held).hasSize(QUOTA).allMatch(Request::isCancelled);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void noPauseOfSecondsAndNoLostConnectionCostsACall(String net) {
        try (RpcScenario run = start(net, 1)) {
            Machine client = run.clients.get(0);
            fillQuota(run, client);
            run.context.pass(20 * Clock.SECOND);
            client.node.pauses.begin(7 * Clock.SECOND);
            run.context.pass(20 * Clock.SECOND);
            run.server.node.pauses.begin(30 * Clock.SECOND);
            run.context.pass(40 * Clock.SECOND);
            run.server.node.loop.execute(() -> run.server.node.admin.disconnect(client.nids.get(0)));
            run.context.pass(20 * Clock.SECOND);
            held.forEach(Request::reply);
            run.await(1, outcomes::areAllIn);
            assertThat(List.of(held.size(), outcomes.replies)).containsOnly(QUOTA);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aPushToAStoppedClientLetsGoOfItsBuffer(String net) throws LnetException {
        try (RpcScenario run = start(net, 1)) {
            Machine client = run.clients.get(0);
            Call unused = callWithSink(run, client);
            client.node.pauses.begin(FOR_EVER);
            run.await(13, push(run)::isCompletedExceptionally);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aPushThatIsCancelledLetsGoOfItsBuffer(String net) throws LnetException {
        try (RpcScenario run = start(net, 1)) {
            Call call = callWithSink(run, run.clients.get(0));
            CompletableFuture<Void> push = push(run);
            call.cancel();
            run.await(1, push::isCompletedExceptionally);
        }
    }

    /** To the server, that is a client whose requests and checksums are queued behind its bulk. */
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aClientOfWhichOnlyBulkArrivesKeepsItsCallsToEveryService(String net) throws LnetException {
        try (RpcScenario run = start(net, 1)) {
            Machine client = run.clients.get(0);
            Incarnation server = run.server.node;
            Server.start(
                    server.api,
                    Service.named("other").withExecutor(server::inBackground).with(HOLD, held::add),
                    1);
            Buffer source = client.node.buffers.wrap(ByteBuffer.allocate(1000));
            outcomes.send(run.call(client, HOLD).source(source).timeout(Duration.ofHours(1)));
            run.await(1, () -> held.size() == 1);
            outcomes.send(client.node
                    .client
                    .newCall(run.server.nids.get(0), "other")
                    .operation(HOLD)
                    .timeout(Duration.ofHours(1)));
            run.await(1, () -> held.size() == 2);
            NidList all = NidList.parse("*@" + net);
            server.loop.execute(() -> server.admin.addFault(
                    new FaultRule(all, all, 1L << RpcHeader.REQUEST_PORTAL, -1, 1, Duration.ZERO, Duration.ZERO)));
            Buffer sink = server.buffers.allocate(1000);

            for (int second = 0; second < 30; second++) {
                CompletableFuture<Void> pull = held.get(0).pull(0, sink);
                run.context.pass(Clock.SECOND);
                assertThat(pull).isCompleted();
            }

            assertThat(held).noneMatch(Request::isCancelled);
            run.await(15, () -> held.stream().allMatch(Request::isCancelled));
        }
    }

    private Call callWithSink(RpcScenario run, Machine client) {
        Buffer sink = client.node.buffers.wrap(ByteBuffer.allocate(16 << 20));
        Call call = run.call(client, HOLD).sink(sink).timeout(Duration.ofHours(1));
        outcomes.send(call);
        run.await(1, () -> !held.isEmpty());
        return call;
    }

    private CompletableFuture<Void> push(RpcScenario run) throws LnetException {
        return held.get(0).push(0, run.server.node.buffers.allocate(16 << 20));
    }
}

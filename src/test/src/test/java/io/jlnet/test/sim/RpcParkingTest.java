package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.test.sim.RpcScenario.Outcomes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parked calls and cancels, in virtual time. */
class RpcParkingTest {
    private static final int PARK = 0;
    private static final int ANSWER = 1;
    private static final int HOLD = 2;

    private final List<Request> held = new ArrayList<>();
    private final Outcomes outcomes = new Outcomes();
    private RpcScenario run;
    private Server server;
    private Machine client;
    /** None, since a parked call's answer must not need it. */
    private long cacheBytes;

    private void start(String net, int clients) {
        run = new RpcScenario(net, clients);
        client = run.clients.get(0);
        serve();
    }

    private void serve() {
        server = run.serve(service -> service.withReplyCacheBytes(cacheBytes)
                .with(ANSWER, Request::reply)
                .with(HOLD, held::add)
                .with(PARK, request -> {
                    request.park();
                    held.add(request);
                }));
    }

    @AfterEach
    void stop() {
        run.close();
    }

    private Call call(Machine from, int operation) {
        return run.call(from, operation).timeout(Duration.ofHours(1));
    }

    private void park(Machine from, int count, int bodyBytes) {
        int total = held.size() + count;
        for (int i = 0; i < count; i++) {
            outcomes.send(call(from, PARK).body(ByteBuffer.allocate(bodyBytes)));
        }
        run.await(5, () -> held.size() == total);
        run.context.pass(Clock.SECOND);
    }

    /** Drops all that comes to a portal of a machine, while something happens and for a time after. */
    private void lose(Machine at, int portal, Runnable during, long millis) {
        NidList all = NidList.parse("*@tcp");
        FaultRule rule = new FaultRule(all, all, 1L << portal, -1, 1, Duration.ZERO, Duration.ZERO);
        at.node.loop.execute(() -> at.node.admin.addFault(rule));
        run.context.pass(Clock.MILLI);
        during.run();
        run.context.pass(millis * Clock.MILLI);
        at.node.loop.execute(() -> at.node.admin.deleteFaults(each -> true));
        run.context.pass(Clock.MILLI);
    }

    private void assertAllFail(long seconds, int count, Reason reason) {
        run.await(seconds, outcomes::areAllIn);
        assertThat(outcomes.failures)
                .hasSize(count)
                .allMatch(LnetException::mayHaveArrived)
                .extracting(LnetException::reason)
                .containsOnly(reason);
    }

    private long messages() {
        return run.server.node.engine.statistics.counters().sent()
                + client.node.engine.statistics.counters().sent();
    }

    @ParameterizedTest
    @CsvSource({"tcp,128", "o2ib,128", "tcp,10000"})
    void theyTakeOneMessageInTwoSecondsAndNoQuota(String net, int count) {
        start(net, 1);
        park(client, count, 8);
        long before = messages();
        run.context.pass(20 * Clock.SECOND);
        assertThat(messages() - before).isEqualTo(10);

        outcomes.send(call(client, ANSWER));
        run.await(1, () -> outcomes.replies == 1);
        held.forEach(Request::reply);
        run.await(1, outcomes::areAllIn);
        assertThat(outcomes.replies).isEqualTo(count + 1);
        run.context.pass(Clock.SECOND);
        before = messages();
        run.context.pass(20 * Clock.SECOND);
        assertThat(messages()).isEqualTo(before);
    }

    @Test
    void lostAnswersComeAgainThoughTheWatermarkHasPassed() {
        start("tcp", 1);
        park(client, 5, 0);
        outcomes.send(call(client, ANSWER));
        run.await(1, () -> outcomes.replies == 1);
        lose(client, RpcHeader.REPLY_PORTAL, () -> held.forEach(Request::reply), 30_000);
        assertThat(outcomes.replies).isOne();
        run.await(3, outcomes::areAllIn);
        assertThat(outcomes.replies).isEqualTo(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {PARK, HOLD})
    void aLostCancelIsRepeated(int operation) {
        start("tcp", 1);
        Call call = call(client, operation);
        outcomes.send(call);
        run.context.pass(Clock.SECOND);
        CompletableFuture<Void> told = held.get(0).whenCancelled();
        lose(run.server, RpcHeader.REQUEST_PORTAL, call::cancel, 50);
        assertThat(told).isNotDone();
        run.context.pass(100 * Clock.MILLI);
        assertThat(told).isCompleted();
        long before = messages();
        run.context.pass(20 * Clock.SECOND);
        assertThat(messages()).isEqualTo(before);
    }

    @Test
    void aDeadlinePassesOn() {
        start("tcp", 1);
        new Outcomes().send(call(client, PARK).timeout(Duration.ofSeconds(3)));
        run.await(1, () -> held.size() == 1);
        outcomes.send(call(run.server, PARK).onBehalfOf(held.get(0)));
        run.context.pass(2900 * Clock.MILLI);
        assertThat(held).hasSize(2).noneMatch(Request::isCancelled);
        run.context.pass(200 * Clock.MILLI);
        assertThat(held).allMatch(Request::isCancelled);
        assertAllFail(1, 1, Reason.TIMED_OUT);
    }

    @Test
    void aSilentClientLosesThemAndLearnsSoWhenItComesBack() {
        cacheBytes = 1 << 20;
        start("tcp", 1);
        park(client, 5, 0);
        lose(
                client,
                RpcHeader.REPLY_PORTAL,
                () -> lose(
                        run.server,
                        RpcHeader.REQUEST_PORTAL,
                        () -> {
                            run.await(12, () -> held.stream().allMatch(Request::isCancelled));
                        },
                        20_000),
                0);
        assertAllFail(3, 5, Reason.TIMED_OUT);
        assertThat(held).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aRestartIsNoticed(String net) {
        start(net, 1);
        park(client, 5, 0);
        Incarnation old = run.server.node;
        // It hears no GOAWAY.
        NidList all = NidList.parse("*@" + net);
        FaultRule rule = new FaultRule(all, all, 1L << RpcHeader.REPLY_PORTAL, -1, 1, Duration.ZERO, Duration.ZERO);
        client.node.loop.execute(() -> client.node.admin.addFault(rule));
        run.kill(run.server, true);
        run.await(2, () -> run.server.node != old);
        run.context.pass(Clock.MILLI);
        serve();
        client.node.loop.execute(() -> client.node.admin.deleteFaults(each -> true));
        assertAllFail(3, 5, Reason.OUTCOME_UNKNOWN);
        assertThat(held).hasSize(5);
    }

    @Test
    void aClosingServerEndsThemAtOnce() {
        start("tcp", 1);
        park(client, 300, 0);
        run.await(1, server.beginClose(Duration.ofMinutes(1))::isDone);
        assertThat(held).allMatch(Request::isCancelled);
        assertAllFail(1, 300, Reason.CALL_AGAIN);
    }

    @Test
    void thePeerWithTheMostGivesWay() {
        start("tcp", 2);
        int fit = (64 << 20) / (17 << 10);
        park(client, fit + 1, 16 << 10);
        assertThat(held.stream().filter(Request::isCancelled)).hasSize(1);
        park(run.clients.get(1), 10, 16 << 10);
        assertThat(held.stream().filter(Request::isCancelled))
                .hasSize(11)
                .allMatch(request -> request.peer().equals(client.nids.get(0)));
        assertThat(outcomes.failures).hasSize(11).allMatch(failure -> failure.reason() == Reason.LIMIT_REACHED);
    }

    @Test
    void metadataCountsAndACallThatIsBeingAnsweredGivesWayLast() {
        start("tcp", 2);
        park(client, 1, 0);
        park(client, (64 << 20) / (17 << 10) - 1, 16 << 10);
        // There is room for two of these, or for all if their metadata were free.
        for (int i = 0; i < 3; i++) {
            outcomes.send(call(client, PARK).metadata("token", "x".repeat(6000)));
        }
        run.context.pass(Clock.SECOND);
        assertThat(outcomes.failures).extracting(LnetException::reason).containsExactly(Reason.LIMIT_REACHED);

        lose(
                client,
                RpcHeader.REPLY_PORTAL,
                () -> {
                    held.get(0).reply(ByteBuffer.allocate(100_000));
                    park(run.clients.get(1), 3, 16 << 10);
                },
                0);
        assertThat(held.stream().filter(Request::isCancelled)).contains(held.get(1));
        run.await(3, () -> outcomes.replies == 1);
    }

    @Test
    void aLargeBodyAndALargeReplyCanBeParked() {
        start("tcp", 1);
        park(client, 2, 100_000);
        lose(client, RpcHeader.REPLY_PORTAL, () -> held.forEach(request -> request.reply(request.body())), 3000);
        run.await(1, outcomes::areAllIn);
        assertThat(outcomes.replies).isEqualTo(2);
    }
}

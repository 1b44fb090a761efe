package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.Service;
import io.jlnet.test.sim.RpcScenario.Outcomes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More calls than a client or a service has room for, and a restart under load, in virtual time on both drivers. */
class RpcLoadTest {
    private final Outcomes outcomes = new Outcomes();
    private final AtomicInteger executions = new AtomicInteger();

    private UnaryOperator<Service> answeringAfter(RpcScenario run, long nanos) {
        return service -> service.withInline(1, (request, reply) -> executions.incrementAndGet())
                .with(0, request -> {
                    executions.incrementAndGet();
                    run.context.clock.after(nanos, request::reply);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void everyReplyOfABurstHasRoomAndTravelsOnce(String net) {
        try (RpcScenario run = new RpcScenario(net, 1)) {
            run.serve(service ->
                    service.withReplyCacheBytes(0).withInline(0, (request, reply) -> reply.position(Rpc.MAX_BODY)));
            for (int i = 0; i < 1500; i++) {
                outcomes.send(run.call(run.clients.get(0), 0));
            }
            run.await(50, outcomes::areAllIn);
            assertThat(outcomes.failures).isEmpty();
            assertThat(run.server.node.engine.statistics.counters().sentBytes()).isLessThan(1550L * Rpc.MAX_BODY);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void callsBeyondTheQuotaWaitTheirTurnAndOtherOperationsPassThem(String net) {
        try (RpcScenario run = new RpcScenario(net, 1)) {
            run.serve(answeringAfter(run, 400 * Clock.MILLI));
            for (int i = 0; i < 3000; i++) {
                outcomes.send(run.call(run.clients.get(0), 0));
            }
            run.context.pass(Clock.SECOND);
            Outcomes other = new Outcomes();
            other.send(run.call(run.clients.get(0), 1).timeout(Duration.ofMillis(100)));
            // The handlers alone take 9.6 s.
            run.await(10, outcomes::areAllIn);
            assertThat(List.of(outcomes.replies, other.replies, executions.get()))
                    .containsExactly(3000, 1, 3001);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void callsThatGetNoTurnByTheirDeadlineAreKnownNotToHaveRun(String net) {
        try (RpcScenario run = new RpcScenario(net, 1)) {
            List<Request> held = new ArrayList<>();
            run.serve(service -> service.with(0, held::add));
            for (int i = 0; i < 128; i++) {
                new Outcomes().send(run.call(run.clients.get(0), 0));
            }
            run.await(1, () -> held.size() == 128);
            for (int i = 0; i < 1000; i++) {
                outcomes.send(run.call(run.clients.get(0), 0).timeout(Duration.ofSeconds(3)));
            }
            run.await(4, outcomes::areAllIn);
            assertThat(held).hasSize(128);
            assertThat(outcomes.failures)
                    .hasSize(1000)
                    .extracting(LnetException::reason)
                    .contains(Reason.BUSY)
                    .isSubsetOf(Reason.BUSY, Reason.TIMED_OUT);
            assertThat(outcomes.failures.stream().filter(failure -> failure.reason() == Reason.BUSY))
                    .hasSizeGreaterThanOrEqualTo(256)
                    .noneMatch(LnetException::mayHaveArrived);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aCleanRestartLeavesNoCallInDoubt(String net) {
        try (RpcScenario run = new RpcScenario(net, 3)) {
            long[] end = {Long.MAX_VALUE};
            Outcomes callers = new Outcomes() {
                @Override
                public void onRelease(Call call) {
                    super.onRelease(call);
                    if (run.context.clock.now() < end[0]) {
                        send(call);
                    }
                }
            };
            Server server = run.serve(answeringAfter(run, Clock.MILLI));
            for (int i = 0; i < 12; i++) {
                callers.send(run.call(run.clients.get(i % 3), i % 2));
            }
            for (int restart = 0; restart < 5; restart++) {
                int before = callers.replies;
                run.await(10, () -> callers.replies > before + 100);
                CompletableFuture<Boolean> closed = server.beginClose(Duration.ofSeconds(2));
                run.await(1, closed::isDone);
                Incarnation old = run.server.node;
                run.kill(run.server, true);
                run.await(5, () -> run.server.node != old);
                server = run.serve(answeringAfter(run, Clock.MILLI));
            }
            end[0] = 0;
            run.await(10, callers::areAllIn);
            assertThat(callers.failures)
                    .noneMatch(LnetException::mayHaveArrived)
                    .extracting(LnetException::reason)
                    .contains(Reason.CLOSING)
                    .doesNotContain(Reason.BUSY);
            assertThat(executions).hasValue(callers.replies);
        }
    }
}

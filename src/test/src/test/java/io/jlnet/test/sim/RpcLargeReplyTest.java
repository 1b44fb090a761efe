package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.internal.runtime.jvm.HeapBudget;
import io.jlnet.rpc.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A large reply whose connection or caller fails, before or while it moves. In virtual time, on both drivers. */
class RpcLargeReplyTest {
    private static final int LENGTH = 2 << 20;

    private final List<Request> held = new ArrayList<>();
    private final RpcScenario.Outcomes outcomes = new RpcScenario.Outcomes();

    /** Returns the server's budget, which the reply has just taken from. */
    private HeapBudget reply(RpcScenario run, boolean parked) {
        run.serve(service -> service.with(0, held::add));
        outcomes.send(run.call(run.clients.get(0), 0).timeout(Duration.ofHours(1)));
        run.await(1, () -> !held.isEmpty());
        if (parked) {
            held.get(0).park();
            run.context.pass(5 * Clock.SECOND);
        }
        held.get(0).reply(ByteBuffer.allocate(LENGTH));
        return BodyBudgets.of(run.server.node.api.buffers()).repliesOut();
    }

    private static void awaitAccept(RpcScenario run) {
        HeapBudget atClient =
                BodyBudgets.of(run.clients.get(0).node.api.buffers()).repliesIn();
        run.await(1, () -> atClient.used() > 0);
    }

    @ParameterizedTest
    @CsvSource({"tcp,false,false", "tcp,true,true", "o2ib,false,true", "o2ib,true,false"})
    void itOutlivesALostConnectionAndRunsOnce(String net, boolean accepted, boolean parked) {
        try (RpcScenario run = new RpcScenario(net, 1)) {
            HeapBudget budget = reply(run, parked);
            if (accepted) {
                awaitAccept(run);
            }
            run.server.node.loop.execute(() ->
                    run.server.node.admin.disconnect(run.clients.get(0).nids.get(0)));
            run.await(10, outcomes::areAllIn);
            assertThat(outcomes.failures).isEmpty();
            assertThat(held).hasSize(1);
            assertThat(budget.used()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"tcp,false,true", "tcp,true,false", "o2ib,false,false", "o2ib,true,true"})
    void itIsFreedWhenItsCallerStops(String net, boolean accepted, boolean parked) {
        try (RpcScenario run = new RpcScenario(net, 1)) {
            HeapBudget budget = reply(run, parked);
            if (accepted) {
                awaitAccept(run);
            }
            run.clients.get(0).node.pauses.begin(3600 * Clock.SECOND);
            assertThat(budget.used()).isEqualTo(LENGTH);
            run.await(14, () -> budget.used() == 0);
        }
    }
}

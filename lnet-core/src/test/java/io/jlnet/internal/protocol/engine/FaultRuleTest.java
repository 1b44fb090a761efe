package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.FaultRule.Choice;
import io.jlnet.internal.protocol.policy.HealthError;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FaultRuleTest extends Rails {
    private static void addRule(TestNode node, String local, Choice choice, int seconds, HealthError... errors)
            throws LnetException {
        NidList any = NidList.parse("*");
        FaultRule rule = new FaultRule(
                any,
                any,
                NidList.parse(local),
                1L << PORTAL,
                -1,
                choice,
                seconds == 0 ? 1 : 0,
                seconds(seconds),
                Duration.ZERO,
                List.of(errors));
        node.administer(admin -> admin.addFault(rule));
    }

    @ParameterizedTest
    @CsvSource({
        "LOCAL_INTERRUPT, 2", "LOCAL_DROPPED, 2", "LOCAL_ABORTED, 2", "LOCAL_NO_ROUTE, 2", "LOCAL_TIMEOUT, 2",
        "REMOTE_DROPPED, 2", "LOCAL_ERROR, 0", "REMOTE_ERROR, 0", "REMOTE_TIMEOUT, 0", "NETWORK_TIMEOUT, 0"
    })
    void anErrorIsCountedAndResentAsInTheKernel(HealthError error, long resends) throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        addRule(a, "*", Choice.ONE_PER_ROUND, 0, error);
        assertThat(put(a.transfer(B, 100)).failure)
                .hasMessageContaining(error.name().toLowerCase(Locale.ROOT));
        assertThat(a.admin.statistics())
                .containsEntry(Statistic.RESEND_COUNT, resends)
                .containsEntry(Statistic.FAILED_RESENDS, resends == 0 ? 0L : 1L)
                .containsEntry(Statistic.SUCCESSFUL_RESENDS, 0L)
                .containsEntry(Failure.valueOf(error.name()).statistic, 1 + resends);
        assertThat(a.engine.peers.get(B_RDMA).paths().get(0).health()).isEqualTo(900);
    }

    @ParameterizedTest
    @EnumSource
    void aSingleRailResendsNothing(HealthError error) throws LnetException {
        TestNode a = server(A);
        TestNode b = server(B);
        load(a, B, seconds(1));
        addRule(a, "*", Choice.ONE_PER_ROUND, 0, error);
        assertThat(put(a.transfer(B, 100)).failure).isNotNull();
        assertThat(a.admin.statistics()).containsEntry(Statistic.RESEND_COUNT, 0L);
        assertThat(a.engine.peers.get(B).paths().get(0).health())
                .isEqualTo(error.name().startsWith("REMOTE") ? 1000 : 900);
        put(b.transfer(A, 100)).assertEnded("moved 100");
        advance(seconds(2));
        assertThat(a.engine.peers.get(B).paths().get(0).health()).isEqualTo(1000);
    }

    @Test
    void aResendThatLeavesIsCountedOnce() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        addRule(a, "*@o2ib", Choice.ONE_PER_ROUND, 0, HealthError.LOCAL_TIMEOUT);
        put(a.transfer(B, 100)).assertEnded("moved 100");
        put(a.transfer(B, 100)).assertEnded("moved 100");
        assertThat(a.admin.statistics())
                .containsEntry(Statistic.RESEND_COUNT, 1L)
                .containsEntry(Statistic.SUCCESSFUL_RESENDS, 1L)
                .containsEntry(Statistic.FAILED_RESENDS, 0L);
    }

    @Test
    void anErrorOnOneInterfaceMovesMessagesToAnother() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        addRule(a, "*@o2ib", Choice.ONE_PER_ROUND, 0, HealthError.LOCAL_TIMEOUT);
        long before = putsFrom(A_RDMA);
        assertAllMoved(load(a, B, seconds(2)));
        assertThat(putsFrom(A_RDMA)).isEqualTo(before);
    }

    @Test
    void dropAllHitsBothDirections() throws LnetException {
        TestNode a = server(A);
        TestNode b = server(B);
        addRule(a, "*", Choice.ALL, 3600);
        assertThat(put(a.transfer(B, 100)).failure.reason()).isEqualTo(Reason.CONNECTION_LOST);
        Outcomes incoming = put(b.transfer(A, 100));
        advance(seconds(10));
        incoming.assertEnded("TIMED_OUT at RESPONSE");
        assertThat(a.admin.faults().get(0).hit().messages()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"1, 200, 200", "60, 70, 130"})
    void aRandomRuleDrawsForEachMessage(int interval, long least, long most) throws LnetException {
        TestNode a = server(A);
        TestNode b = server(B);
        addRule(b, "*", Choice.RANDOM, interval);
        load(a, B, seconds(10));
        assertThat(b.admin.faults().get(0).hit().messages()).isBetween(least, most);
    }
}

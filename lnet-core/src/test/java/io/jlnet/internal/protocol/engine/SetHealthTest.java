package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A health that is set by hand. */
class SetHealthTest extends Rails {
    private static void setHealth(TestNode node, Nid peer, int health) throws LnetException {
        node.administer(admin -> admin.setHealth(List.of(peer), any -> true, peer::equals, health));
    }

    private static int healthOf(TestNode node, Nid peer) {
        return node.engine.peers.get(peer).paths().get(0).health();
    }

    @Test
    void aRailIsOutOfUseUntilItHasRecovered() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        setHealth(a, B_RDMA, 0);
        long before = putsFrom(A_RDMA);
        assertAllMoved(load(a, B, seconds(8)));
        assertThat(putsFrom(A_RDMA)).isEqualTo(before);
        assertAllMoved(load(a, B, seconds(5)));
        assertThat(putsFrom(A_RDMA)).isGreaterThan(before);
    }

    @Test
    void withoutSensitivityItStaysOutEvenOverAReconnection() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        a.administer(admin -> admin.set(Setting.HEALTH_SENSITIVITY, 0));
        setHealth(a, B_RDMA, 0);
        long before = putsFrom(A_RDMA);
        a.administer(admin -> admin.disconnect(B));
        assertAllMoved(load(a, B, seconds(30)));
        assertThat(putsFrom(A_RDMA)).isEqualTo(before);
        a.administer(admin -> admin.set(Setting.HEALTH_SENSITIVITY, 500));
        load(a, B, seconds(4));
        assertThat(healthOf(a, B_RDMA)).isEqualTo(1000);
    }

    @Test
    void theHealthierOfTwoLoweredRailsIsUsed() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        load(a, B, seconds(2));
        setHealth(a, B_RDMA, 0);
        setHealth(a, B, 500);
        long before = putsFrom(A_RDMA);
        assertAllMoved(load(a, B, seconds(3)));
        assertThat(putsFrom(A_RDMA)).isEqualTo(before);
    }

    @Test
    void anInterfaceIsOutOfUseForNewPeersToo() throws LnetException {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        a.administer(admin -> admin.setInterfaceHealth(A_RDMA::equals, 0));
        assertThat(a.admin.localHealth(A_RDMA, Health.of(List.of())).health().value())
                .isZero();
        assertAllMoved(load(a, B, seconds(5)));
        assertThat(putsFrom(A_RDMA)).isZero();
        load(a, B, seconds(10));
        assertThat(putsFrom(A_RDMA)).isPositive();
        assertThat(a.admin.localHealth(A_RDMA, Health.of(List.of())).health().isHealthy())
                .isTrue();
    }

    @Test
    void aSingleRailIsStillUsedAndRecovers() throws LnetException {
        TestNode a = server(A);
        server(B);
        load(a, B, seconds(1));
        setHealth(a, B, 0);
        put(a.transfer(B, 100)).assertEnded("moved 100");
        advance(seconds(5.5));
        assertThat(healthOf(a, B)).isEqualTo(500);
        advance(seconds(5));
        assertThat(healthOf(a, B)).isEqualTo(1000);
        a.link().sent.clear();
        advance(Duration.ofMinutes(5));
        assertThat(a.link().sent).isEmpty();
    }

    @Test
    void aPeerThatHasLeftIsNotDialled() {
        TestNode a = server(A);
        server(B);
        load(a, B, seconds(1));
        a.run(() -> a.link().cut(B, LOST));
        a.link().sent.clear();
        advance(Duration.ofMinutes(5));
        assertThat(a.link().sent).noneMatch(header -> header.type == MessageType.GET);
    }
}

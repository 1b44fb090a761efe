package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.PeerTransport;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailoverTest extends Rails {
    private final TestNode a = server(A_RDMA, A);
    private final TestNode b = server(B_RDMA, B);
    private final List<String> changes = transportChanges(a);

    @BeforeEach
    void warmUp() {
        assertAllMoved(load(a, B_RDMA, seconds(1)));
    }

    @Test
    void rdmaCarriesEverythingWhileTheStandbyStaysConnected() {
        assertAllMoved(load(a, B, seconds(1)));
        assertThat(putsFrom(A)).isZero();
        assertThat(links.get(A).connected).containsExactly(B);
        assertThat(a.admin.transportTo(B).reason()).containsSubsequence("RDMA", "TCP");
        assertThat(changes).containsExactly("o2ib");
    }

    @Test
    void aSilentCutCostsTwoSecondsAndNoMessage() {
        severed.add(B_RDMA);
        List<Outcomes> puts = load(a, B_RDMA, seconds(2.1));
        assertAllMoved(puts);
        for (PeerTransport view : List.of(a.admin.transportTo(B), b.admin.transportTo(A))) {
            assertThat(view.net()).isEqualTo(Net.TCP);
            assertThat(view.isDegraded()).isTrue();
            assertThat(view.reason()).contains(A_RDMA.toString(), B_RDMA.toString());
        }
        assertThat(a.admin.statistics().get(Statistic.RESEND_COUNT)).isGreaterThan(30);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 6, 60})
    void trafficReturnsSoonAfterTheRepair(int outage) {
        severed.add(B_RDMA);
        assertAllMoved(load(a, B_RDMA, seconds(outage)));
        severed.clear();
        assertAllMoved(load(a, B_RDMA, seconds(5)));
        assertThat(changes).containsExactly("o2ib", "tcp degraded", "o2ib");
        assertThat(b.admin.transportTo(A).isRdma()).isTrue();
    }

    @Test
    void aFlappingRailHasToProveItself() {
        for (int i = 0; i < 10; i++) {
            severed.add(B_RDMA);
            assertAllMoved(load(a, B_RDMA, seconds(2.5)));
            severed.clear();
            assertAllMoved(load(a, B_RDMA, seconds(1.5)));
        }
        assertThat(changes).hasSizeBetween(2, 4).endsWith("tcp degraded");
        load(a, B_RDMA, seconds(5));
        assertThat(changes).endsWith("o2ib");
    }

    @Test
    void aStallShorterThanTheFailoverTimeChangesNothing() {
        for (int i = 0; i < 8; i++) {
            severed.add(B_RDMA);
            List<Outcomes> puts = load(a, B_RDMA, seconds(1.4));
            severed.clear();
            load(a, B_RDMA, seconds(0.45));
            assertAllMoved(puts);
        }
        assertThat(changes).containsExactly("o2ib");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 2, 2.2, 5, 8})
    void aPauseOfEitherSideGetsNothingBlamed(double pause) {
        // A device goes on acknowledging while its process stands still.
        links.get(A_RDMA).confirmsProds = true;
        List<String> ofPeer = transportChanges(b);
        b.paused = true;
        List<Outcomes> puts = load(a, B_RDMA, seconds(pause));
        b.paused = false;
        load(a, B_RDMA, seconds(5));
        assertAllMoved(puts);
        assertThat(changes).containsExactly("o2ib");
        assertThat(ofPeer).isEmpty();
        assertThat(links.values()).allMatch(link -> link.disconnects == 0);
    }

    @Test
    void aPathThatIsSlowButMovesIsKept() {
        List<ScriptedLink> ends = List.of(links.get(A_RDMA), links.get(B_RDMA));
        ends.forEach(link -> link.confirmsProds = link.holdIncoming = true);
        List<Outcomes> puts = load(a, B, seconds(9));
        ends.forEach(link -> link.holdIncoming = false);
        settle();
        assertAllMoved(puts);
        assertThat(changes).containsExactly("o2ib");
    }

    @Test
    void whatMayHaveArrivedIsNeverResent() {
        links.get(A_RDMA).holdCompletions = true;
        links.get(B_RDMA).holdIncoming = true;
        Outcomes put = put(a.transfer(B, 100));
        severed.add(B_RDMA);
        advance(seconds(3));
        put.assertEnded("CONNECTION_LOST at SEND");
        assertThat(putsFrom(A)).isZero();
    }

    @Test
    void aPinnedTransferAndAPingNeverTakeAnotherPath() {
        severed.add(B_RDMA);
        Outcomes pinned = put(a.transfer(B_RDMA, 100).from(A_RDMA));
        LoopFuture<PeerInfo> ping = a.engine.newFuture();
        a.run(() -> a.discovery.ping(B_RDMA, Nid.ANY, seconds(5), ping));
        advance(seconds(10));
        pinned.assertEnded("CONNECTION_LOST at CONNECT");
        assertThat(ping).isCompletedExceptionally();
    }

    @Test
    void anAnswerKeepsToTheNetOfItsRequestWhileThatWorks() {
        put(b.transfer(A, 100).preferFrom(B)).assertEnded("moved 100");
        assertThat(putsFrom(B)).isOne();
        severed.add(B);
        Outcomes second = put(b.transfer(A, 100).preferFrom(B));
        advance(seconds(2.1));
        second.assertEnded("moved 100");
        assertThat(putsFrom(B_RDMA)).isOne();
    }

    @Test
    void anInterfaceThatGoesDownIsLeftAtOnceByBothSides() {
        severed.add(A_RDMA);
        Outcomes stuck = put(a.transfer(B, 100));
        a.run(() -> links.get(A_RDMA).host.setUp(false));
        stuck.assertEnded("moved 100");
        assertThat(b.admin.transportTo(A).reason()).contains(A_RDMA.toString()).doesNotContain(B_RDMA.toString());
        severed.clear();
        a.run(() -> links.get(A_RDMA).host.setUp(true));
        assertAllMoved(load(a, B, seconds(3)));
        assertThat(changes).containsExactly("o2ib", "tcp degraded", "o2ib");
        assertThat(b.admin.transportTo(A).isRdma()).isTrue();
    }

    @Test
    void removingTheBusyInterfaceLosesNothingThatHasNotLeft() {
        links.get(A_RDMA).holdSends = true;
        List<Outcomes> puts = load(a, B, seconds(1));
        a.remove(links.get(A_RDMA));
        assertAllMoved(puts);
    }

    @Test
    void withNoPathLeftOperationsFailByTheirDeadlineAndThenWorkAgain() {
        severed.addAll(List.of(B, B_RDMA));
        List<Outcomes> puts = load(a, B, seconds(20));
        advance(seconds(10));
        assertThat(puts).allSatisfy(each -> assertThat(each.failure).isNotNull());
        assertThat(a.admin.transportTo(B).isDegraded()).isTrue();
        assertThat(a.engine.peers.get(B).peer().paths()).isNotEmpty().noneMatch(Path::isHealthy);
        severed.remove(B);
        puts = load(a, B, seconds(8));
        assertAllMoved(puts);
        severed.clear();
        load(a, B, seconds(8));
        assertThat(changes).endsWith("o2ib");
    }

    @Test
    void aPeerThatHoldsMessagesOnALazyPortalKeepsItsPath() {
        b.engine.setLazy(6, true);
        Outcomes held = put(a.transfer(B, 100).portal(6));
        // As when the held message has taken the last credit of a queue pair.
        links.get(B_RDMA).holdIncoming = true;
        load(a, B, seconds(8));
        links.get(B_RDMA).holdIncoming = false;
        attach(b.entry(100, MatchOption.PUT).portal(6));
        held.assertEnded("moved 100");
        assertThat(changes).containsExactly("o2ib");
    }

    @Test
    void anIdlePeerIsLeftAloneAndADeadOneIsAskedEverMoreRarely() {
        advance(seconds(2));
        assertThat(a.loop.planSleep()).isEqualTo(Duration.ofHours(1).toNanos());
        severed.add(B_RDMA);
        load(a, B, seconds(3));
        int before = links.get(A_RDMA).disconnects;
        advance(Duration.ofHours(2));
        assertThat(links.get(A_RDMA).disconnects - before).isBetween(10, 45);
        severed.clear();
        load(a, B, seconds(5));
        assertThat(changes).endsWith("o2ib");
    }

    @Test
    void aLowerMaxRecoveryPingIntervalHoldsAtOnce() {
        severed.add(B_RDMA);
        load(a, B, seconds(3));
        advance(Duration.ofHours(2));
        a.admin.set(Setting.MAX_RECOVERY_PING_INTERVAL, 7);
        int before = links.get(A_RDMA).disconnects;
        advance(seconds(100));
        // Each try takes 3 s more.
        assertThat(links.get(A_RDMA).disconnects - before).isBetween(8, 15);
    }

    @Test
    void aHeldMessageDoesNotHideADeadPathWhereTheDeviceCanTell() {
        ScriptedLink link = links.get(A_RDMA);
        link.confirmsProds = true;
        link.probe(B_RDMA);
        a.engine.setLazy(6, true);
        put(b.transfer(A, 100).portal(6));
        severed.add(B_RDMA);
        assertAllMoved(load(a, B, seconds(2.1)));
    }

    @Test
    void aFullQueueDoesNotStopTheProbes() {
        severed.add(B_RDMA);
        Outcomes first = put(a.transfer(B, 100));
        int taken = 0;
        while (a.engine.transfers.tryEnter()) {
            taken++;
        }
        advance(seconds(2.1));
        first.assertEnded("moved 100");
        IntStream.range(0, taken).forEach(i -> a.engine.transfers.leave());
    }

    @Test
    void aPeerThatGivesUpRdmaIsStillReachedByItsRdmaNid() {
        b.remove(links.get(B_RDMA));
        assertAllMoved(load(a, B_RDMA, seconds(1)));
        assertThat(a.engine.peers.isSamePeer(B_RDMA, B)).isTrue();
        assertThat(a.admin.transportTo(B_RDMA).net()).isEqualTo(Net.TCP);
        server(B_RDMA).run(() -> {});
        put(nodes.get(2).transfer(A_RDMA, 100));
        assertThat(a.engine.peers.isSamePeer(B_RDMA, B))
                .as("once another node has it")
                .isFalse();
    }

    @Test
    void failoverCanBeTurnedOff() throws LnetException {
        a.administer(admin -> admin.set(Setting.HEALTH_SENSITIVITY, 0));
        b.administer(admin -> admin.set(Setting.FAILOVER_MS, 0));
        severed.add(B_RDMA);
        load(a, B, seconds(5));
        assertThat(putsFrom(A)).isZero();
        assertThat(links.values()).allMatch(link -> link.disconnects == 0);
    }
}

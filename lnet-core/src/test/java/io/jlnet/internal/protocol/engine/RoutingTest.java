package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Scope;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest extends Rails {
    private static final Nid GATE = Nid.parse("127.0.0.8@tcp");
    private static final Nid GATE_FAR = Nid.parse("127.0.2.8@o2ib");
    private static final Nid SPARE = Nid.parse("127.0.0.9@tcp");
    private static final Nid SPARE_FAR = Nid.parse("127.0.2.9@o2ib");

    private final TestNode a = server(A);
    private final TestNode b = server(B_RDMA);
    private TestNode router;

    @BeforeEach
    void connect() throws LnetException {
        router = router(GATE, GATE_FAR, 1);
    }

    private TestNode router(Nid near, Nid far, int priority) throws LnetException {
        TestNode node = server(near, far);
        node.administer(admin -> admin.set(Setting.ROUTING, 1));
        a.administer(admin -> admin.addRoute(new Route(Net.O2IB, near, -1, priority)));
        b.administer(admin -> admin.addRoute(new Route(Net.TCP, far, -1, priority)));
        return node;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4096, 4097, Node.MTU})
    void bytesCrossARouterBothWays(int length) {
        byte[] sent = new byte[length];
        new Random(length).nextBytes(sent);
        byte[] back = new byte[length];
        put(a.transfer(B_RDMA, 0).buffer(a.buffer(sent))).assertEnded("moved " + length);
        get(a.transfer(B_RDMA, 0).buffer(a.buffer(back))).assertEnded("moved " + length);
        assertThat(back).isEqualTo(sent);
        assertThat(router.admin.router().forwarded().bytes()).isGreaterThan(2L * length);
        assertThat(a.admin.transportTo(B_RDMA).gateway()).isEqualTo(GATE);
    }

    @Test
    void aRoutersBufferPassesOnNothingOfItsLastMessage() {
        byte[] secret = new byte[4096];
        Arrays.fill(secret, (byte) 7);
        put(a.transfer(B_RDMA, 0).buffer(a.buffer(secret))).assertEnded("moved 4096");
        attach(b.entry(0, MatchOption.GET, MatchOption.TRUNCATE).matchBits(1).buffer(b.buffer(new byte[] {1, 2})));
        byte[] sink = new byte[4096];
        get(a.transfer(B_RDMA, 0).matchBits(1).buffer(a.buffer(sink))).assertEnded("moved 2");
        assertThat(sink).isEqualTo(Arrays.copyOf(new byte[] {1, 2}, 4096));
    }

    @Test
    void aPushCannotTakeTheNidOfARoutedPeer() {
        put(a.transfer(B_RDMA, 0)).assertEnded("moved 0");
        Header push = header(MessageType.PUT, C, A);
        push.portal = 0;
        push.matchBits = Long.MIN_VALUE;
        var claimed = List.of(new PingInfo.Entry(C, true), new PingInfo.Entry(B_RDMA, true));
        a.link().inject(C, push, new PingInfo(0x1e, Node.PID, 1, claimed).encode());
        advance(seconds(10));
        assertThat(a.peers()).contains(List.of(B_RDMA), List.of(C));
    }

    @Test
    void theAllowListHoldsForPeersBehindARouter() {
        b.engine.admission.allowOnly(GATE_FAR::equals);
        Outcomes denied = put(a.transfer(B_RDMA, 0));
        advance(seconds(10));
        denied.assertEnded("TIMED_OUT at RESPONSE");
        assertThat(b.engine.guards.denials()).isPositive();
        put(b.transfer(A, 0)).assertEnded("NOT_ALLOWED at QUEUE");
        b.engine.admission.allowOnly(List.of(GATE_FAR, A)::contains);
        put(a.transfer(B_RDMA, 0)).assertEnded("moved 0");
    }

    @Test
    void aRouterForwardsNoRequestInANeighboursName() {
        assertThat(router.link().offer(C, header(MessageType.PUT, A, B_RDMA), 0))
                .isEqualTo(Verdict.DROP);
        assertThat(router.link().offer(C, header(MessageType.PUT, C, B_RDMA), 0))
                .isEqualTo(Verdict.ACCEPT);
    }

    @Test
    void aRouterDropsWhatWouldWaitBeyondTheLimit() throws LnetException {
        router.administer(admin -> admin.set(Setting.LARGE_BUFFERS, 1));
        router.limit(Limit.DEFERRED_MESSAGES, 4);
        router.link().verdicts.clear();
        router.links.get(1).holdSends = true;
        for (int i = 0; i < 4; i++) {
            router.link().offer(A, header(MessageType.PUT, A, B_RDMA), 8192);
        }
        assertThat(router.link().verdicts).containsExactly(Verdict.ACCEPT, Verdict.LATER, Verdict.LATER, Verdict.DROP);
        assertThat(router.refusals(Limit.DEFERRED_MESSAGES)).isOne();
        assertThat(router.engine.peers.get(A).routerCredits.status().available())
                .isEqualTo(8 - 3);
    }

    @Test
    void peersDiscoverEachOtherThroughARouter() {
        Nid second = Nid.parse("127.0.3.2@o2ib");
        b.add(NetConfig.of(second));
        assertAllMoved(load(a, B_RDMA, seconds(1)));
        assertThat(a.peers()).contains(List.of(B_RDMA, second));
        severed.add(B_RDMA);
        load(a, B_RDMA, seconds(3));
        assertAllMoved(load(a, B_RDMA, seconds(1)));
    }

    @Test
    void twoRoutersInARowCarryAMessageAndItsAnswer() throws LnetException {
        Nid inner = Nid.parse("127.0.4.1@tcp4");
        Nid farthest = Nid.parse("127.0.4.2@tcp4");
        b.add(NetConfig.of(inner));
        server(farthest);
        b.administer(admin -> admin.set(Setting.ROUTING, 1));
        router.administer(admin -> admin.addRoute(new Route(inner.net(), B_RDMA, 1, 0)));
        a.administer(admin -> admin.addRoute(new Route(inner.net(), GATE, 2, 0)));
        put(a.transfer(farthest, 100)).assertEnded("moved 100");
    }

    @Test
    void aRouterOutOfBuffersHoldsMessagesAndDropsNone() throws LnetException {
        router.administer(admin -> admin.set(Setting.SMALL_BUFFERS, 2));
        load(a, B_RDMA, seconds(0.5));
        links.get(GATE_FAR).holdSends = true;
        List<Outcomes> puts = load(a, B_RDMA, seconds(2));
        assertThat(router.admin.router().pools().get(Setting.SMALL_BUFFERS).available())
                .isEqualTo(2 - 8);
        assertThat(router.engine.peers.get(A).routerCredits.status().available())
                .isEqualTo(8 - 40);
        links.get(GATE_FAR).holdSends = false;
        settle();
        assertAllMoved(puts);
    }

    @Test
    void aRouterWhosePoolRunsDryMakesDoWithWhatItHas() throws LnetException {
        load(a, B_RDMA, seconds(0.5));
        List<Buffer> hoard = new ArrayList<>();
        put(a.transfer(B_RDMA, Node.MTU));
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100; i++) {
                        hoard.add(router.buffers.allocate(Node.MTU));
                    }
                })
                .isInstanceOf(LnetException.class);
        links.get(GATE_FAR).holdSends = true;
        List<Outcomes> puts = Stream.generate(() -> put(a.transfer(B_RDMA, Node.MTU)))
                .limit(4)
                .toList();
        links.get(GATE_FAR).holdSends = false;
        settle();
        assertThat(puts).allSatisfy(each -> each.assertEnded("moved " + Node.MTU));
        hoard.forEach(Buffer::close);
        assertThat(router.admin.router().pools().get(Setting.LARGE_BUFFERS).max())
                .isEqualTo(128);
    }

    @Test
    void aRoutersLargeBuffersLeaveRoomForASmallOne() throws LnetException {
        TestNode fresh = node(SPARE, SPARE_FAR).discovering();
        fresh.administer(admin -> admin.set(Setting.ROUTING, 1));
        fresh.links.get(1).holdSends = true;
        for (int i = 0; i < 100; i++) {
            Nid sender = Nid.parse("127.0.5." + i + "@tcp");
            fresh.link().offer(sender, header(MessageType.PUT, sender, B_RDMA), Node.MTU);
        }
        assertThat(fresh.link().verdicts).contains(Verdict.LATER);
        assertThat(fresh.link().offer(A, header(MessageType.PUT, A, B_RDMA), 100))
                .isEqualTo(Verdict.ACCEPT);
        fresh.links.get(1).holdSends = false;
    }

    @Test
    void aPingOfAGatewaysFarNidGoesToItsNearOne() {
        load(a, B_RDMA, seconds(0.5));
        LoopFuture<PeerInfo> ping = a.engine.newFuture();
        a.run(() -> a.discovery.ping(GATE_FAR, Nid.ANY, seconds(1), ping));
        settle();
        assertThat(ping).isCompletedWithValueMatching(info -> info.nids().contains(GATE_FAR));
        put(a.transfer(GATE_FAR, 0).from(A)).assertEnded("NO_ROUTE at QUEUE");
        assertThat(a.link().sent).noneMatch(header -> header.destination.equals(GATE_FAR));
    }

    @Test
    void aNidThatItsPeerGivesUpKeepsItsRouterCredits() {
        load(a, B_RDMA, seconds(0.5));
        a.add(NetConfig.of(A2));
        router.add(NetConfig.of(Nid.parse("127.0.1.8@" + A2.net())));
        advance(seconds(1));
        links.get(GATE_FAR).holdSends = true;
        put(a.transfer(B_RDMA, 100).from(A));
        a.remove(links.get(A));
        router.run(() -> router.link().cut(A, LOST));
        advance(seconds(1));

        assertThat(router.peers()).contains(List.of(A2), List.of(A));
        assertThat(router.engine.peers.get(A).routerCredits.isIdle()).isFalse();
    }

    @Test
    void moreBuffersAreUsedAtOnce() throws LnetException {
        router.administer(admin -> admin.set(Setting.SMALL_BUFFERS, 1));
        links.get(GATE_FAR).holdSends = true;
        load(a, B_RDMA, seconds(0.3));
        router.administer(admin -> admin.set(Setting.SMALL_BUFFERS, 100));
        assertThat(router.engine.peers.get(A).paths().get(0).held).isZero();
    }

    @Test
    void aRouterThatHoldsMessagesIsNotTakenForDead() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        load(a, B_RDMA, seconds(1));
        links.get(GATE_FAR).holdSends = true;
        load(a, B_RDMA, seconds(1));
        // It has stopped reading the connection.
        links.get(GATE).holdIncoming = true;
        load(a, B_RDMA, seconds(9));
        assertThat(a.admin.routes()).allMatch(route -> route.trouble() == null);
    }

    @Test
    void aDeadDestinationDoesNotHoldUpTrafficToOthers() {
        Nid dead = Nid.parse("127.0.2.66@o2ib");
        severed.add(dead);
        load(a, dead, seconds(5));
        for (int i = 0; i < 10; i++) {
            load(a, dead, seconds(1));
            put(a.transfer(B_RDMA, 100)).assertEnded("moved 100");
        }
        server(dead);
        severed.clear();
        advance(seconds(1));
        assertAllMoved(load(a, dead, seconds(1)));
    }

    @Test
    void headersForEverNewNidsDoNotFillThePeerTable() {
        load(a, B_RDMA, seconds(0.1));
        for (int i = 0; i < 10_000; i++) {
            Nid madeUp = Nid.parse("127.9." + i / 256 + "." + i % 256 + "@tcp9");
            links.get(GATE).inject(A, header(MessageType.PUT, A, madeUp), ByteBuffer.allocate(0));
        }
        settle();
        assertThat(router.peers()).hasSizeLessThan(4096).contains(List.of(A), List.of(B_RDMA));
    }

    @Test
    void aRoutedPeerThatRestartsIsLearntAfresh() throws LnetException {
        Nid second = Nid.parse("127.0.3.2@o2ib");
        b.add(NetConfig.of(second));
        load(a, B_RDMA, seconds(1));
        b.close();
        TestNode again = server(B_RDMA);
        again.administer(admin -> admin.addRoute(new Route(Net.TCP, GATE_FAR, -1, 0)));
        load(again, A, seconds(1));
        assertThat(a.peers()).contains(List.of(B_RDMA));
    }

    @Test
    void aSenderThatGoesAwayLeavesNothingInTheRouter() {
        links.get(GATE_FAR).holdSends = true;
        load(a, B_RDMA, seconds(1));
        router.run(() -> links.get(GATE).cut(A, LOST));
        links.get(GATE_FAR).holdSends = false;
        settle();
        router.assertCreditsAreBack();
    }

    @Test
    void equalRoutesShareTheTrafficAndAWorseOneGetsNone() throws LnetException {
        TestNode equal = router(SPARE, SPARE_FAR, 1);
        TestNode worse = router(Nid.parse("127.0.0.10@tcp"), Nid.parse("127.0.2.10@o2ib"), 2);
        assertAllMoved(load(a, B_RDMA, seconds(2)));
        assertThat(equal.admin.router().forwarded().messages(MessageType.PUT)).isBetween(15L, 25L);
        assertThat(worse.admin.router().forwarded().messages()).isZero();
    }

    @Test
    void aRuleNamesTheGatewayThatADestinationPrefers() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        Rule rule = new Rule(null, Scope.parse(B_RDMA.toString()), Scope.parse(SPARE.toString()), Rule.UNSET);
        a.administer(admin -> admin.addRule(rule, -1));
        assertThat(a.admin.transportTo(B_RDMA).gateway()).isEqualTo(SPARE);
    }

    @Test
    void aSilentGatewayIsLeftForAnotherAndTakenBackWhenItAnswers() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        load(a, B_RDMA, seconds(2));
        severed.addAll(List.of(GATE, GATE_FAR));
        assertAllMoved(load(a, B_RDMA, seconds(8)));
        assertThat(a.admin.routes().get(0).trouble())
                .isNotNull()
                .isEqualTo(a.engine.paths.routes.gateway(GATE).unreachableReason);
        assertThat(a.admin.transportTo(B_RDMA).isDegraded()).isTrue();
        severed.clear();
        assertAllMoved(load(a, B_RDMA, seconds(10)));
        assertThat(a.admin.transportTo(B_RDMA).gateway()).isEqualTo(GATE);
    }

    @Test
    void aGatewayThatRefusesConnectionsCostsNoMessage() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        load(a, B_RDMA, seconds(1));
        router.close();
        assertAllMoved(load(a, B_RDMA, seconds(1)));
    }

    @Test
    void aRequestThatMovesToARouteGetsAHandleThatNoNeighbourHasSeen() {
        b.add(NetConfig.of(B));
        assertAllMoved(load(a, B, seconds(1)));
        a.link().holdSends = true;
        Outcomes moved = put(a.transfer(B, 100));
        Outbound direct = a.link().waiting.remove();
        long seen = direct.header.handleNode;
        a.link().sent.clear();
        a.link().holdSends = false;
        a.run(() -> direct.failed(REFUSED, false));
        advance(seconds(1));
        moved.assertEnded("moved 100");
        assertThat(a.link().sent)
                .filteredOn(header -> header.portal == PORTAL)
                .singleElement()
                .satisfies(header -> {
                    assertThat(header.destination).isEqualTo(B_RDMA);
                    assertThat(header.handleNode).isNotEqualTo(seen);
                });
    }

    @Test
    void aRouteIsDownWhileItsGatewayCannotForward() throws LnetException {
        router.run(() -> links.get(GATE_FAR).host.setUp(false));
        Outcomes refused = put(a.transfer(B_RDMA, 100));
        refused.assertEnded("NO_ROUTE at QUEUE");
        assertThat(refused.failure).hasMessageContaining(GATE.toString()).hasMessageEndingWith(Net.O2IB.toString());
        router.run(() -> links.get(GATE_FAR).host.setUp(true));
        put(a.transfer(B_RDMA, 100)).assertEnded("moved 100");
        router.administer(admin -> admin.set(Setting.ROUTING, 0));
        Outcomes notRouted = put(a.transfer(B_RDMA, 100));
        notRouted.assertEnded("NO_ROUTE at QUEUE");
        assertThat(notRouted.failure).hasMessageContainingAll(GATE.toString(), "routing");
    }

    @Test
    void aRouterThatIsTurnedOffForwardsUntilItsSendersHaveCheckedIt() throws LnetException {
        Header request = header(MessageType.PUT, A, B_RDMA);
        router.administer(admin -> admin.set(Setting.ROUTING, 0));
        advance(seconds(64));
        assertThat(a.admin.routes().get(0).trouble()).isNotNull();
        assertThat(links.get(GATE).offer(A, request, 8)).isEqualTo(Inbound.Verdict.ACCEPT);
        advance(seconds(2));
        assertThat(links.get(GATE).offer(A, request, 8)).isEqualTo(Inbound.Verdict.DROP);
    }

    @Test
    void aRouterThatIsTurnedOnAgainGoesOnForwarding() throws LnetException {
        router.administer(admin -> admin.set(Setting.ROUTING, 0));
        advance(seconds(10));
        router.administer(admin -> admin.set(Setting.ROUTING, 1));
        advance(seconds(70));
        put(a.transfer(B_RDMA, 100)).assertEnded("moved 100");
    }

    @Test
    void anIdleGatewayIsPingedOnceAMinute() {
        advance(seconds(5));
        a.link().sent.clear();
        advance(Duration.ofMinutes(10));
        assertThat(a.link().sent)
                .filteredOn(header -> header.type == MessageType.GET)
                .hasSize(10);
    }

    @Test
    void anAsymmetricRouteIsDroppedOnlyOnRequest() throws LnetException {
        Header request = header(MessageType.PUT, B_RDMA, A);
        assertThat(a.link().offer(C, request, 8)).isEqualTo(Inbound.Verdict.ACCEPT);
        a.administer(admin -> admin.set(Setting.DROP_ASYM_ROUTE, 1));
        assertThat(a.link().offer(C, request, 8)).isEqualTo(Inbound.Verdict.DROP);
        assertThat(a.link().offer(GATE, request, 8)).isEqualTo(Inbound.Verdict.ACCEPT);
    }

    @Test
    void aRouterDropsWhatItHasNoWayFor() {
        Header request = header(MessageType.PUT, A, Nid.parse("127.0.9.9@tcp9"));
        assertThat(links.get(GATE).offer(A, request, 8)).isEqualTo(Inbound.Verdict.DROP);
    }

    @Test
    void whatARouterCannotSendOnIsCountedOnceOnItsWayOut() {
        load(a, B_RDMA, seconds(1));
        Nid absent = Nid.parse("127.0.2.66@o2ib");
        links.get(GATE).offer(A, header(MessageType.PUT, A, absent), 8);
        assertThat(links.get(GATE_FAR).host.statistics.dropped().bytes()).isEqualTo(8);
        assertThat(router.engine.peers.get(absent).statistics.dropped().messages())
                .isOne();
        assertThat(router.engine.statistics.counters().dropped()).isOne();
        assertThat(router.admin.statistics()).containsEntry(Statistic.DROP_COUNT, 1L);
    }

    @Test
    void aRouteIsLeftWhileTheFarNetOfItsGatewayIsSilent() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        load(a, B_RDMA, seconds(1));
        severed.add(GATE_FAR);
        advance(seconds(73));
        assertThat(a.admin.routes().get(0).trouble()).endsWith(Net.O2IB.toString());
        assertAllMoved(load(a, B_RDMA, seconds(1)));
        severed.clear();
        advance(seconds(10));
        assertThat(a.admin.routes()).allMatch(route -> route.trouble() == null);
        assertThat(b.admin.routes()).allMatch(route -> route.trouble() == null);
        assertAllMoved(load(a, B_RDMA, seconds(1)));
    }

    @Test
    void anIdleNetStaysUpThoughItsNodesNeverPingAndMostAreGone() throws LnetException {
        b.administer(admin -> admin.set(Setting.ALIVE_ROUTER_CHECK_INTERVAL, 86_400));
        load(a, B_RDMA, seconds(1));
        for (int i = 100; i < 140; i++) {
            put(a.transfer(Nid.parse("127.0.2." + i + "@o2ib"), 0));
        }
        for (int i = 0; i < 600; i++) {
            advance(seconds(1));
            assertThat(a.admin.routes().get(0).trouble()).isNull();
        }
    }

    @Test
    void aNetWithNoKnownNodeStaysUp() throws LnetException {
        Nid empty = Nid.parse("127.0.7.8@tcp7");
        router.add(NetConfig.of(empty));
        a.administer(admin -> admin.addRoute(new Route(empty.net(), GATE, 1, 0)));
        advance(Duration.ofMinutes(10));
        assertThat(a.admin.routes()).allMatch(route -> route.trouble() == null);
    }

    @Test
    void theFirstNodeToPingASilentNetIsToldThatItIsUp() throws LnetException {
        load(a, B_RDMA, seconds(1));
        b.close();
        advance(Duration.ofMinutes(5));
        assertThat(a.admin.routes().get(0).trouble()).isNotNull();
        Nid other = Nid.parse("127.0.2.3@o2ib");
        TestNode fresh = server(other);
        fresh.administer(admin -> admin.addRoute(new Route(Net.TCP, GATE_FAR, -1, 0)));
        assertThat(fresh.engine.peers.get(GATE_FAR).peer().info.entries()).allMatch(PingInfo.Entry::up);
        put(fresh.transfer(A, 100)).assertEnded("moved 100");
        put(a.transfer(other, 100)).assertEnded("moved 100");
    }

    @Test
    void aNodeThatStopsRoutingReportsNoNetAsDown() throws LnetException {
        load(a, B_RDMA, seconds(1));
        severed.add(GATE_FAR);
        advance(seconds(73));
        router.administer(admin -> admin.set(Setting.ROUTING, 0));
        advance(Duration.ofMinutes(5));
        assertThat(a.engine.peers.get(GATE).peer().info.entries()).allMatch(PingInfo.Entry::up);
    }

    @Test
    void aGatewayThatIsSetLowIsLeftForAnother() throws LnetException {
        router(SPARE, SPARE_FAR, 2);
        load(a, B_RDMA, seconds(1));
        a.administer(admin -> admin.setHealth(List.of(GATE), any -> true, GATE::equals, 0));
        assertAllMoved(load(a, B_RDMA, seconds(5)));
        assertThat(a.admin.transportTo(B_RDMA).gateway()).isEqualTo(SPARE);
        advance(seconds(6));
        assertThat(a.admin.transportTo(B_RDMA).gateway()).isEqualTo(GATE);
    }

    @Test
    void aRefusedRouteChangesNothing() {
        Net far = Net.parse("tcp7");
        assertRefused(Reason.NET_EXISTS, Net.TCP, () -> a.admin.addRoute(new Route(Net.TCP, GATE, 1, 0)));
        assertRefused(Reason.NO_ROUTE, GATE_FAR.net(), () -> a.admin.addRoute(new Route(far, GATE_FAR, 1, 0)));
        assertRefused(Reason.NID_IN_USE, A, () -> a.admin.addRoute(new Route(far, A, 1, 0)));
        assertRefused(Reason.ROUTE_EXISTS, GATE, () -> a.admin.addRoute(new Route(Net.O2IB, GATE, 2, 0)));
        assertRefused(Reason.BUSY, GATE, () -> a.admin.deletePeer(GATE, List.of()));
        assertThat(a.admin.routes()).extracting(RouteStatus::route).containsExactly(new Route(Net.O2IB, GATE, -1, 1));
    }

    @Test
    void aRouteGoesWithTheLastInterfaceOnItsGatewaysNet() {
        a.remove(a.link());
        assertThat(a.admin.routes()).isEmpty();
    }
}

package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends Fabric {
    private static final int ALL = 0x1e;
    private static final Nid B_RDMA = Rails.B_RDMA;

    private final TestNode a = node(A).discovering();

    @Test
    void aPingRemembersNothing() {
        node(B, B2).discovering();
        LoopFuture<PeerInfo> result = a.engine.newFuture();
        a.run(() -> a.discovery.ping(B2, Nid.ANY, Duration.ofSeconds(1), result));
        assertThat(result.getNow(null).nids()).containsExactly(B, B2);
        assertThat(result.getNow(null).primaryNid()).isEqualTo(B2);
        assertThat(a.peers()).containsExactly(List.of(B2));
    }

    @Test
    void discoverTeachesBothSides() {
        TestNode b = node(B, B2).discovering();
        a.add(NetConfig.of(A2));
        LoopFuture<PeerInfo> result = a.engine.newFuture();
        a.run(() -> a.discovery.discover(B2, Duration.ofSeconds(1), result));
        assertThat(result.getNow(null).primaryNid()).isEqualTo(B);
        assertThat(a.peers()).containsExactly(List.of(B, B2));
        assertThat(b.peers()).containsExactly(List.of(A, A2));
    }

    @Test
    void theFirstMessageSetsOffOnePushEachWayAndChangesFollow() {
        TestNode b = node(B).discovering();
        put(a.transfer(B, 0));
        put(a.transfer(B, 0));
        assertThat(List.of(count(a, MessageType.GET), count(a, MessageType.PUT), count(b, MessageType.PUT)))
                .containsExactly(1L, 1L, 1L);
        advance(Duration.ofSeconds(1));
        ScriptedLink added = b.add(NetConfig.of(B2));
        assertThat(a.peers()).containsExactly(List.of(B, B2));
        b.remove(added);
        assertThat(a.peers()).containsExactly(List.of(B));
        assertThat(count(a, MessageType.PUT)).isOne();
    }

    @Test
    void aNewListWaitsForTheAckOfTheOneBeforeAndOnlyTheNewestIsSent() {
        TestNode b = node(B, B2).discovering();
        put(a.transfer(B, 0));
        a.link().holdIncoming = true;
        for (boolean up : List.of(false, true, false, true)) {
            b.run(() -> links.get(B2).host.setUp(up));
        }
        assertThat(count(b, MessageType.PUT)).isEqualTo(2);
        a.link().holdIncoming = false;
        settle();
        assertThat(count(b, MessageType.PUT)).isEqualTo(3);
        assertThat(a.engine.peers.get(B).peer().info)
                .extracting(PingInfo::sequence, info -> info.entries().get(1).up())
                .containsExactly(5, true);
    }

    @Test
    void aLongerListLeavesThePeerTimeToMergeTheOneBefore() {
        TestNode b = node(B).discovering();
        put(a.transfer(B, 0));
        b.add(NetConfig.of(B2));
        b.add(NetConfig.of(B_RDMA));
        advance(Duration.ofMillis(99));
        assertThat(count(b, MessageType.PUT)).isOne();
        advance(Duration.ofMillis(1));
        assertThat(count(b, MessageType.PUT)).isEqualTo(2);
        assertThat(a.peers()).containsExactly(List.of(B, B2, B_RDMA));
    }

    @Test
    void aListThatWaitedIsSentWhenTheOneBeforeTimesOut() {
        TestNode b = node(B).discovering();
        put(a.transfer(B, 0));
        advance(Duration.ofSeconds(1));
        a.link().holdIncoming = true;
        b.add(NetConfig.of(B_RDMA));
        b.add(NetConfig.of(Nid.parse("127.0.3.2@o2ib1")));
        a.link().incoming.clear();
        a.link().holdIncoming = false;
        advance(Duration.ofSeconds(6));
        assertThat(a.peers()).singleElement().asInstanceOf(LIST).hasSize(3);
    }

    @Test
    void aRestartedPeerIsLearntAndToldAfresh() {
        TestNode old = node(B).discovering();
        old.add(NetConfig.of(B2));
        put(a.transfer(B, 0));
        old.close();
        TestNode b = node(B).discovering();
        put(b.transfer(A, 0));
        assertThat(a.peers()).containsExactly(List.of(B));
        assertThat(count(a, MessageType.PUT)).isEqualTo(2);
    }

    @Test
    void theNextMessageAsksAgainAfterATimeOut() {
        TestNode b = node(B, B2);
        put(a.transfer(B, 0));
        advance(Duration.ofSeconds(5));
        b.discovering();
        put(a.transfer(B, 0));
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void aPeerWithABadReplyIsNotAskedAgain() {
        TestNode b = node(B);
        attach(b.engine
                .newMatchEntry(0)
                .portal(0)
                .matchBits(Long.MIN_VALUE)
                .options(MatchOption.GET, MatchOption.TRUNCATE));
        put(a.transfer(B, 0));
        put(a.transfer(B, 0));
        assertThat(count(a, MessageType.GET)).isOne();
    }

    @Test
    void aDialOnlyNodePushesAheadOfItsMessageAndIsNotMerged() {
        TestNode b = node(B, B2);
        b.link().dialOnly = "no privilege";
        put(b.discovering().transfer(A, 0).from(B));
        assertThat(b.link().sent.get(0))
                .extracting(first -> first.type, first -> first.portal)
                .containsExactly(MessageType.PUT, 0);
        assertThat(a.peers()).containsExactly(List.of(B));
    }

    @Test
    void anOvertakenListIsIgnored() {
        node(B);
        push(B, ALL, 3, B, B2);
        push(B, ALL, 2, B);
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void aPeerThatLeavesDiscoveryLosesItsOtherNids() {
        push(B, ALL, 1, B, B2);
        push(B, ALL & ~PingInfo.DISCOVERY, 2, B);
        assertThat(a.peers()).containsExactly(List.of(B));
        assertThat(a.engine.peers.get(B).peer().isMultiRail()).isFalse();
    }

    @Test
    void believesNoClaimToOurNidsOrToAnyNidOfALivePeer() {
        node(B);
        push(B, ALL, 1, B2, B);
        push(C, ALL, 1, C, B, B2, A, Nid.LO, C);
        push(C, ALL, 2, A2);
        assertThat(a.peers()).containsExactly(List.of(B2, B), List.of(C));
    }

    @Test
    void aLivePeerKeepsItsNidsWhileItHasNoConnection() {
        TestNode b = node(B, B2).discovering();
        put(a.transfer(B, 0));
        advance(Duration.ofSeconds(10));
        a.run(() -> b.links.forEach(link -> a.link().disconnect(link.nid, LOST)));
        assertThat(a.engine.peers.get(B).peer().isConnected()).isFalse();
        push(C, ALL, 1, C, B, B2);
        advance(Duration.ofSeconds(10));
        assertThat(a.peers()).containsExactly(List.of(B, B2), List.of(C));
    }

    @Test
    void aPeerWithoutDiscoveryKeepsItsNid() throws LnetException {
        node(B).discovering().administer(admin -> admin.set(Setting.DISCOVERY, 0));
        put(a.transfer(B, 0));
        push(C, ALL, 1, C, B);
        assertThat(a.peers()).containsExactly(List.of(B), List.of(C));
    }

    @Test
    void aPeerThatWasOnlyPingedTakesItsNidBack() {
        node(B).discovering();
        a.run(() -> a.discovery.ping(B, Nid.ANY, Duration.ofSeconds(1), a.engine.newFuture()));
        push(C, ALL, 1, C, B);
        assertThat(a.peers()).contains(List.of(B));
    }

    @Test
    void aListBeyondALimitMakesNoRecordsUntilThatIsRaised() throws LnetException {
        node(B);
        a.limit(Limit.NIDS_PER_PEER, 3);
        push(B, ALL, 1, B, B2, stranger(1), stranger(2));
        assertThat(a.peers()).containsExactly(List.of(B));
        assertThat(a.refusals(Limit.NIDS_PER_PEER)).isOne();
        a.limit(Limit.PEERS, 2);
        push(B, ALL, 2, B, B2, stranger(1));
        assertThat(a.peers()).containsExactly(List.of(B));
        assertThat(a.refusals(Limit.PEERS)).isOne();
        a.administer(admin -> admin.set(Setting.MAX_PEERS, 3));
        assertThat(a.peers()).containsExactly(List.of(B, B2, stranger(1)));
    }

    @Test
    void rdmaNidsThatAreListedAndGivenUpDoNotPileUp() {
        node(B);
        for (int i = 1; i <= 50; i++) {
            push(B, ALL, 2 * i, B, Nid.parse("127.0.2." + i + "@o2ib"));
            push(B, ALL, 2 * i + 1, B);
        }
        assertThat(a.engine.peers.size()).isEqualTo(2);
    }

    @Test
    void pushesThatStallOrMatchNothingHoldUpNoOther() {
        a.link().holdPayloads = true;
        IntStream.range(0, 100).forEach(i -> push(stranger(i), ALL, 1, stranger(i)));
        assertThat(a.link().verdicts).hasSize(100).containsOnly(Verdict.ACCEPT);
        Header stray = header(MessageType.PUT, B, A);
        stray.portal = 0;
        assertThat(a.link().offer(B, stray, 8)).isEqualTo(Verdict.DROP);
    }

    @Test
    void takesOverThePeerThatIsGoneAndLeavesNoEmptyRecord() {
        push(B, ALL, 1, B, B2);
        push(C, ALL, 1, C, B, B2);
        assertThat(a.peers()).containsExactly(List.of(C, B, B2));
    }

    @Test
    void twoRecordsThatListEachOtherAreOnePeer() {
        node(B, B2);
        push(B, ALL, 1, B);
        push(B2, ALL, 2, B, B2);
        push(B, ALL, 2, B, B2);
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void aBurstOfPushesIsAllTakenAndGrowsNothing() {
        node(B);
        for (int i = 1; i <= 50; i++) {
            queuePush(B, ALL, i, B, Nid.parse("127.0.2." + i + "@tcp"));
        }
        settle();
        assertThat(a.peers()).containsExactly(List.of(B, Nid.parse("127.0.2.50@tcp")));
    }

    @Test
    void aPortMayChangeWhileTheNodeCloses() {
        a.engine.entries.close();
        AtomicBoolean returned = new AtomicBoolean();
        a.run(() -> {
            a.link().host.setUp(false);
            returned.set(true);
        });
        assertThat(returned).isTrue();
    }

    private void push(Nid sender, int features, int sequence, Nid... nids) {
        queuePush(sender, features, sequence, nids);
        settle();
    }

    private void queuePush(Nid sender, int features, int sequence, Nid... nids) {
        Header header = header(MessageType.PUT, sender, A);
        header.portal = 0;
        header.matchBits = Long.MIN_VALUE;
        List<PingInfo.Entry> entries =
                Stream.of(nids).map(nid -> new PingInfo.Entry(nid, true)).toList();
        a.link().inject(sender, header, new PingInfo(features, Node.PID, sequence, entries).encode());
    }

    private static long count(TestNode node, MessageType type) {
        return node.links.stream()
                .flatMap(link -> link.sent.stream())
                .filter(header -> header.type == type && header.portal == 0)
                .count();
    }
}

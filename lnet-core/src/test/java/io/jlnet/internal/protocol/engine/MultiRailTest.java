package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Scope;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultiRailTest extends Rails {
    @Test
    void railsOfOneRankShareTheBytesEvenIfSizesAlternate() {
        TestNode a = server(A, A2);
        server(B, B2);
        load(a, B, seconds(1));
        for (int i = 0; i < 200; i++) {
            put(a.transfer(B, i % 2 == 0 ? 8 : 4096));
        }
        List<Long> bytes = a.links.stream()
                .map(link -> link.host.statistics.sent().bytes())
                .toList();
        assertThat(bytes.get(0)).isBetween(bytes.get(1) * 9 / 10, bytes.get(1) * 11 / 10);
    }

    @Test
    void oneDeadPathCondemnsNeitherOfItsInterfaces() {
        TestNode a = server(A, A2);
        server(B, B2);
        load(a, B, seconds(1));
        severed.add(B2);
        assertAllMoved(load(a, B, seconds(4)));
        long before = putsFrom(A2);
        load(a, B, seconds(1));
        assertThat(putsFrom(A2) - before).isBetween(8L, 12L);
        assertThat(a.admin.peers(List.of(B)).get(0).interfaces())
                .extracting(remote -> remote.health() == PathStatus.MAX_HEALTH)
                .containsExactly(true, false);
    }

    @Test
    void aPeerThatDoesNotKnowOurOtherNidsHearsFromOneOnly() {
        TestNode a = server(A, A2);
        attach(node(B2).entry(100, MatchOption.PUT, MatchOption.REMOTE_OFFSET).from(A2));
        assertAllMoved(load(a, B2, seconds(1)));
    }

    @Test
    void trafficThatNamesTcpMovesToRdmaOnceThatIsConnected() {
        TestNode a = server(A, A_RDMA);
        server(B, B_RDMA);
        List<String> changes = transportChanges(a);
        assertAllMoved(load(a, B, seconds(1)));
        assertThat(changes).containsExactly("tcp", "o2ib");
        assertThat(putsFrom(A_RDMA)).isGreaterThan(10);
    }

    @Test
    void aRuleOverridesTheDefaultUntilItIsDeleted() throws LnetException {
        TestNode a = server(A_RDMA, A);
        server(B_RDMA, B);
        load(a, B_RDMA, seconds(1));
        a.administer(admin -> admin.addRule(new Rule(Scope.parse("tcp"), null, null, 0), -1));
        load(a, B_RDMA, seconds(1));
        assertThat(putsFrom(A)).isEqualTo(20);
        assertThat(a.admin.transportTo(B).reason()).contains("udsp");
        a.administer(admin -> admin.deleteRule(0));
        load(a, B_RDMA, seconds(1));
        assertThat(putsFrom(A)).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.1.1@tcp,, 0, 127.0.1.1@tcp,",
        ", 127.0.1.[1-5]@tcp, 3,, 127.0.1.2@tcp",
        "127.0.1.1@tcp, *@tcp, -1, 127.0.1.1@tcp,"
    })
    void eachFormOfRuleSteersTheTraffic(String src, String dst, int priority, String from, String to)
            throws LnetException {
        TestNode a = server(A, A2);
        server(B, B2);
        Rule rule =
                new Rule(src == null ? null : Scope.parse(src), dst == null ? null : Scope.parse(dst), null, priority);
        a.administer(admin -> admin.addRule(rule, 0));
        load(a, B, seconds(1));
        a.links.forEach(link -> link.sent.clear());
        load(a, B, seconds(1));
        assertThat(a.links.stream().flatMap(link -> link.sent.stream()).filter(header -> header.portal == PORTAL))
                .hasSize(20)
                .allMatch(header -> from == null || header.source.equals(Nid.parse(from)))
                .allMatch(header -> to == null || header.destination.equals(Nid.parse(to)));
    }

    @Test
    void aHandMadePeerIsReachedThoughItsFirstRailNeverWorked() throws LnetException {
        TestNode a = server(A_RDMA, A);
        server(B_RDMA, B);
        severed.add(B_RDMA);
        a.administer(admin -> admin.addPeer(List.of(B_RDMA, B), true));
        Outcomes first = put(a.transfer(B_RDMA, 100));
        advance(seconds(2.1));
        first.assertEnded("moved 100");
    }

    @Test
    void aNodeWithoutRdmaReachesAKnownPeerByItsRdmaNid() throws LnetException {
        TestNode a = server(A);
        server(B_RDMA, B);
        put(a.transfer(B_RDMA, 100)).assertEnded("NO_ROUTE at QUEUE");
        a.administer(admin -> admin.addPeer(List.of(B_RDMA, B), true));
        put(a.transfer(B_RDMA, 100)).assertEnded("moved 100");
        assertThat(a.admin.transportTo(B).reason()).endsWith(B_RDMA.net().toString());
    }

    @Test
    void discoveryLeavesAHandMadePeerAlone() throws LnetException {
        TestNode a = server(A);
        server(B, B2, B_RDMA);
        a.administer(admin -> admin.addPeer(List.of(B2, B), true));
        load(a, B, seconds(1));
        assertThat(a.peers()).containsExactly(List.of(B2, B));
    }

    @Test
    void aRefusedChangeToAPeerChangesNothing() throws LnetException {
        TestNode a = server(A);
        a.administer(admin -> admin.addPeer(List.of(B, B2), true));
        assertRefused(Reason.NID_IN_USE, B, () -> a.admin.addPeer(List.of(C, B2), true));
        assertRefused(Reason.NID_IN_USE, B, () -> a.admin.addPeer(List.of(B2, C), true));
        assertRefused(Reason.NID_IN_USE, A, () -> a.admin.addPeer(List.of(C, A), true));
        assertRefused(Reason.NO_SUCH_PEER, C, () -> a.admin.deletePeer(B, List.of(B2, C)));
        assertRefused(Reason.NO_SUCH_PEER, C, () -> a.admin.deletePeer(C, List.of()));
        assertThatThrownBy(() -> a.admin.addPeer(List.of(C, A2), false))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Multi-Rail");
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void aDeletedPeerIsGoneAndCanBeMetAgain() throws LnetException {
        TestNode a = server(A);
        server(B, B2);
        load(a, B, seconds(1));
        a.administer(admin -> admin.deletePeer(B, List.of(B2)));
        assertThat(a.peers()).containsExactly(List.of(B));
        a.administer(admin -> admin.deletePeer(B, List.of()));
        assertThat(a.peers()).isEmpty();
        assertAllMoved(load(a, B, seconds(1)));
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void withDiscoveryOffNeitherSideMergesTheOther() throws LnetException {
        TestNode a = server(A, A2);
        TestNode b = server(B, B2);
        a.administer(admin -> admin.set(Setting.DISCOVERY, 0));
        assertAllMoved(load(a, B, seconds(1)));
        assertThat(List.of(a.peers(), b.peers())).containsExactly(List.of(List.of(B)), List.of(List.of(A)));
        a.administer(admin -> admin.set(Setting.DISCOVERY, 1));
        load(a, B, seconds(1));
        assertThat(List.of(a.peers(), b.peers())).containsExactly(List.of(List.of(B, B2)), List.of(List.of(A, A2)));
    }

    @Test
    void aPushFromAJustAddedNidIsBelievedOnceTheKnownOneConfirmsIt() {
        TestNode a = server(A);
        TestNode b = server(B);
        load(a, B, seconds(1));
        b.link().holdSends = true;
        b.add(NetConfig.of(B2));
        b.link().waiting.remove().sent();
        b.link().holdSends = false;
        Header push = header(MessageType.PUT, B2, A);
        push.portal = 0;
        push.matchBits = Long.MIN_VALUE;
        List<PingInfo.Entry> list = List.of(new PingInfo.Entry(B, true), new PingInfo.Entry(B2, true));
        a.link().inject(B2, push, new PingInfo(0x1e, Node.PID, 2, list).encode());
        settle();
        assertThat(a.peers()).containsExactly(List.of(B, B2));
    }

    @Test
    void aPushInAnotherPeersNameIsIgnored() {
        TestNode a = server(A);
        server(B, B2);
        load(a, B, seconds(1));
        Header forged = header(MessageType.PUT, B, A);
        forged.portal = 0;
        forged.matchBits = Long.MIN_VALUE;
        List<PingInfo.Entry> list = List.of(new PingInfo.Entry(B, true), new PingInfo.Entry(C, true));
        a.link().inject(C, forged, new PingInfo(0x1e, Node.PID, 99, list).encode());
        settle();
        assertThat(a.peers()).containsExactly(List.of(B, B2), List.of(C));
    }
}

package io.jlnet.socket.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whole nodes on loopback addresses and a free high port. */
class RealNodesTest {
    private static final Duration WAIT = Duration.ofSeconds(20);
    private static final int PORTAL = 9;

    private final List<Node> nodes = new ArrayList<>();
    private int port;
    private Nid first;
    private Nid second;

    @BeforeEach
    void choosePortAndAddresses() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        // NIDs are locked host-wide, so builds that run side by side need addresses of their own.
        String subnet = "127." + (port >> 8) + "." + (port & 0xff);
        first = Nid.parse(subnet + ".1@tcp");
        second = Nid.parse(subnet + ".2@tcp");
    }

    @AfterEach
    void closeNodes() {
        nodes.forEach(Node::close);
    }

    private Node start(Nid nid) throws LnetException {
        return start(new NodeBuilder().net(NetConfig.of(nid).withConnsPerPeer(2).withTos(32)));
    }

    private Node start(NodeBuilder builder) throws LnetException {
        Node node = builder.acceptPort(port).start();
        nodes.add(node);
        return node;
    }

    private static void assertPings(Node from, Nid peer) throws Exception {
        assertThat(from.ping(peer, WAIT).get().nids()).contains(peer);
    }

    private static LnetException assertPingFails(Node from, Nid peer, Reason reason, String words) {
        return (LnetException) assertThatThrownBy(() -> from.ping(peer, WAIT).get())
                .cause()
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(reason))
                .hasMessageContaining(words)
                .actual();
    }

    @Test
    void putsAndGetsEverySizeInEveryKindOfMemory() throws Exception {
        Node client = start(first);
        Node server = start(second);
        Buffer store = server.buffers().allocate(Node.MTU);
        server.newMatchEntry()
                .portal(PORTAL)
                .buffer(store)
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        Random random = new Random(1);
        for (int size : new int[] {0, 1, 927, 928, 16383, 16384, 200_000, Node.MTU - 1, Node.MTU}) {
            for (boolean direct : new boolean[] {true, false}) {
                byte[] expected = new byte[size];
                random.nextBytes(expected);
                ByteBuffer source = direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
                ByteBuffer sink = direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
                Transfer transfer =
                        client.newTransfer().to(second).portal(PORTAL).timeout(WAIT);

                transfer.buffer(client.buffers().wrap(source.put(0, expected)));
                assertThat(transfer.put().get()).isEqualTo(size);
                transfer.buffer(client.buffers().wrap(sink));
                assertThat(transfer.get().get()).isEqualTo(size);

                assertThat(sink.mismatch(ByteBuffer.wrap(expected))).isEqualTo(-1);
            }
        }
    }

    @Test
    void pingWorksAsSoonAsThePeerIsUpAndAgainAfterItsRestart() throws Exception {
        Node client = start(first);
        String nobody = second.inetAddress().getHostAddress() + ":" + port;
        assertPingFails(client, second, Reason.NOT_LISTENING, nobody);

        Node server = start(second);
        assertPings(client, second);
        server.close();

        assertPings(start(second), first);
        assertPings(client, second);
    }

    @Test
    void netsOnOneAddressShareTheListenerUntilTheLastIsGone() throws Exception {
        Net tcp1 = Net.parse("tcp1");
        Nid serverOnTcp1 = Nid.of(second.address(), tcp1);
        Node client = start(first);
        client.addNet(NetConfig.of(Nid.of(first.address(), tcp1)));
        Node server = start(second);
        assertPingFails(client, serverOnTcp1, Reason.PEER_REFUSED, second.toString());

        server.addNet(NetConfig.of(serverOnTcp1));
        server.removeNet(second);
        assertPings(client, serverOnTcp1);

        server.removeNet(serverOnTcp1);
        try (ServerSocket free = new ServerSocket(port, 1, second.inetAddress())) {
            assertThat(free.isBound()).isTrue();
        }
    }

    @Test
    void aNodeAtItsLimitOfPeersTurnsANewOneAwayAtOnceAndKeepsTheOld() throws Exception {
        Node full = start(new NodeBuilder().net(NetConfig.of(first)).limit(Limit.PEERS, 1));
        Node old = start(second);
        assertPings(old, first);
        Nid third = Nid.fromLong(second.toLong() + 1);
        LnetException refusal = assertPingFails(start(third), first, Reason.PEER_REFUSED, ":" + port);
        assertThat(refusal.diagnosis().cause()).isEqualTo("peer-refused");
        assertPingFails(full, third, Reason.LIMIT_REACHED, "max_peers is 1");
        assertPings(old, first);
    }

    @Test
    void theBuildersAllowListHoldsBothWays() throws Exception {
        Node wary = start(new NodeBuilder().net(NetConfig.of(first)).allow(NidList.parse(second.toString())));
        Nid third = Nid.fromLong(second.toLong() + 1);

        LnetException refusal = assertPingFails(start(third), first, Reason.PEER_REFUSED, ":" + port);
        assertThat(refusal.diagnosis().cause()).isEqualTo("peer-refused");
        assertPingFails(wary, third, Reason.NOT_ALLOWED, "allow-list");
        assertPings(start(second), first);
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        try (ServerSocket other = new ServerSocket(port, 1, first.inetAddress())) {
            assertThatThrownBy(() -> start(first))
                    .isInstanceOfSatisfying(
                            LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.PORT_IN_USE))
                    .hasMessageContaining("port " + other.getLocalPort());
        }
    }

    @Test
    void aDialOnlyNodeIsReachedOverItsOwnConnections() throws Exception {
        Node client = start(new NodeBuilder().net(NetConfig.of(first)).dialOnly());
        Node server = start(second);
        assertPingFails(server, first, Reason.NOT_LISTENING, first.inetAddress().getHostAddress());

        assertPings(client, second);
        assertPings(server, client.nids().get(0));
        assertPingFails(server, first, Reason.NOT_LISTENING, first.inetAddress().getHostAddress());
    }

    @Test
    void nodesThatDialEachOtherAtOnceBothGetThrough() throws Exception {
        Node one = start(first);
        Node two = start(second);

        CompletableFuture<PeerInfo> there = one.ping(second, WAIT);
        CompletableFuture<PeerInfo> back = two.ping(first, WAIT);

        assertThat(there.get().nids()).containsExactly(second);
        assertThat(back.get().nids()).containsExactly(first);
    }
}

package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Servers with ports, and clients, on a test network. */
class TestNetworkPortsTest extends Rig {
    private static final Nid SHARED = Nid.parse("192.0.2.3@tcp");
    private static final Duration LONG = Duration.ofSeconds(20);

    private Node newClient(Nid address) throws LnetException {
        return start(network.node(address.toString()).dialOnly());
    }

    private static Nid nidOf(Node node) {
        return node.nids().get(0);
    }

    private CompletableFuture<PeerInfo> ping(Node from, Nid to, Duration timeout) {
        CompletableFuture<PeerInfo> ping = from.ping(to, timeout);
        until(ping::isDone);
        return ping;
    }

    private String causeOf(CompletableFuture<?> failed) {
        return failed.handle((result, why) -> ((LnetException) why).diagnosis().cause())
                .join();
    }

    @Test
    void serversAndClientsShareAnAddress() throws LnetException {
        List<Node> servers = List.of(node(SHARED), node(SHARED.withPort(9001)), node(SHARED.withPort(0)));
        for (Node caller : List.of(newClient(SHARED), newClient(SHARED), servers.get(1))) {
            for (Node server : servers) {
                assertThat(ping(caller, nidOf(server), LONG).join().nids()).isEqualTo(server.nids());
                assertThat(ping(server, nidOf(caller), LONG).join().nids()).isEqualTo(caller.nids());
            }
        }
    }

    @Test
    void aPortHasOneNodeAtATime() throws LnetException {
        Nid nid = SHARED.withPort(9001);
        Node first = node(nid);
        assertThatThrownBy(() -> node(nid)).extracting("reason").isEqualTo(Reason.PORT_IN_USE);
        assertThat(ping(clientNode, nid, LONG)).isCompleted();
        close(first);
        assertThat(ping(clientNode, nidOf(node(nid)), LONG)).isCompleted();
    }

    @Test
    void aClientIsReachedOnlyWhileItIsConnected() throws LnetException {
        Node node = newClient(SHARED);
        Nid nid = nidOf(node);
        assertThat(causeOf(ping(serverNode, nid, LONG))).isEqualTo("client-gone");
        assertThat(ping(node, SERVER, LONG)).isCompleted();
        assertThat(ping(serverNode, nid, LONG)).isCompleted();
        close(node);
        settle();
        assertThat(causeOf(ping(serverNode, nid, LONG))).isEqualTo("client-gone");
    }

    @Test
    void aPartitionByThePlainNidCutsItsClientsAndOneByAClientsNidOnlyThat() throws LnetException {
        Node first = newClient(SHARED);
        Node second = newClient(SHARED);
        network.partition(SERVER, SHARED);
        assertThatThrownBy(ping(first, SERVER, SHORT)::join).hasMessageContaining("partitioned");
        assertThat(ping(node(SHARED.withPort(9001)), SERVER, LONG)).isCompleted();
        network.heal();
        network.partition(nidOf(first), SERVER);
        assertThatThrownBy(ping(first, SERVER, SHORT)::join).hasMessageContaining("partitioned");
        assertThat(ping(second, SERVER, LONG)).isCompleted();
    }

    @Test
    void oneClientOfAnAddressGoesThroughAGateway() throws LnetException {
        Net far = Net.parse("tcp1");
        Nid near = Nid.parse("192.0.2.9@tcp");
        Nid beyond = Nid.parse("198.51.100.9@tcp1");
        start(network.node(near.toString()).net(NetConfig.of(beyond)))
                .topology()
                .setRouting(true);
        Node server = node(Nid.parse("198.51.100.1@tcp1"));
        server.topology().addRoute(Net.TCP, beyond);

        Node first = newClient(SHARED);
        assertThat(ping(first, near, LONG)).as("before it has a route").isCompleted();
        first.topology().addRoute(far, near);
        until(() -> !ping(first, nidOf(server), Duration.ofSeconds(1)).isCompletedExceptionally());
        assertThat(ping(server, SHARED, LONG).join().nids()).containsExactly(SHARED);

        Node second = newClient(SHARED);
        second.topology().addRoute(far, near);
        assertThat(causeOf(ping(second, near, LONG))).isEqualTo("one-node-per-address");
        assertThat(ping(first, nidOf(server), LONG)).isCompleted();
    }
}

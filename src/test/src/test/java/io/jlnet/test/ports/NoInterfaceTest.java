package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.rpc.RpcClient;
import io.jlnet.test.guest.Eventually;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class NoInterfaceTest extends LookUpFixture {

    private static final Nid FIRST = Nid.parse("127.0.19.1:0@tcp");
    private static final Nid SECOND = Nid.parse("127.0.20.1:0@tcp");

    @Test
    void aBareBuilderGivesAClientWithRepliesAndBulk() throws Exception {
        Nid server = server(FIRST).nids().get(0);
        Node client = keep(new NodeBuilder().start());
        byte[] bytes = new byte[2 << 20];
        new Random(1).nextBytes(bytes);

        try (Buffer source = client.buffers().wrap(ByteBuffer.wrap(bytes))) {
            ByteBuffer reply = keep(Rpc.client(client))
                    .newCall(server, "test")
                    .operation(PULL)
                    .source(source)
                    .timeout(PATIENCE)
                    .send()
                    .join();
            assertThat(reply.getInt()).isEqualTo(ByteBuffer.wrap(bytes).hashCode());
        }
        assertThat(client.nids()).singleElement().matches(Nid::isClient);
    }

    @Test
    void eachPeerSeesTheInterfaceThatRoutesToIt() throws Exception {
        Node first = server(FIRST);
        Node second = server(SECOND);
        // Crossed, so that the longest common prefix would be wrong.
        host.route(FIRST, "127.0.20.2");
        host.route(SECOND, "127.0.19.2");
        Node client = start();

        client.ping(first.nids().get(0), PATIENCE).join();
        client.ping(second.nids().get(0), PATIENCE).join();

        assertThat(client.nids())
                .map(nid -> nid.withoutPort().toString())
                .containsExactly("127.0.20.2@tcp", "127.0.19.2@tcp");
        assertThat(first.ping(client.nids().get(0), PATIENCE).join().nids()).isEqualTo(client.nids());
        assertThat(second.ping(client.nids().get(1), PATIENCE).join().nids()).isEqualTo(client.nids());
    }

    @Test
    void anRdmaNidGoesToItsTwinWithoutRdma() throws Exception {
        Nid server = server(FIRST).nids().get(0);
        Nid rdma = Nid.parse("127.0.19.1@o2ib").withPortOf(server);
        host.route(server, "127.0.19.2");
        Node client = start();

        assertThat(who(keep(Rpc.client(client)), rdma).join()).isEqualTo(server);
        assertThat(client.ping(rdma, PATIENCE).join().nids()).containsExactly(server);
    }

    @Test
    void aWaitForTheRouteEndsByDeadlineOrWithItsFailure() {
        host.routesReady = new CompletableFuture<>();
        Node client = start();
        Nid peer = FIRST.withPort(9);

        assertThat(failureOf(client.ping(peer, Duration.ofMillis(20))))
                .hasMessageContaining("finding the interface")
                .matches(failure -> failure.reason() == Reason.TIMED_OUT && !failure.mayHaveArrived());
        host.routesReady.complete(true);
        assertThat(failureOf(client.ping(peer, PATIENCE)).reason()).isEqualTo(Reason.NO_ROUTE);
    }

    @Test
    void aFailedDialLooksUpTheRouteAgain() throws Exception {
        Node first = server(FIRST);
        Nid server = first.nids().get(0);
        first.close();
        host.route(server, "127.0.19.2");
        Node client = start();
        assertThat(failureOf(client.ping(server, PATIENCE)).reason()).isEqualTo(Reason.NOT_LISTENING);

        host.route(server, "127.0.20.2");

        Eventually.holds(() -> {
            assertThat(failureOf(client.ping(server, PATIENCE)).reason()).isEqualTo(Reason.NOT_LISTENING);
            assertThat(client.nids()).hasSize(2);
        });
        Node second = server(server);
        client.ping(server, PATIENCE).join();
        assertThat(second.ping(client.nids().get(1), PATIENCE).join().nids()).isEqualTo(client.nids());
    }

    @Test
    @Tag("slow")
    void closingEndsAWaitForTheRoute() {
        host.routesReady = new CompletableFuture<>();
        keep(() -> host.routesReady.complete(true));
        Node client = start();
        CompletableFuture<?> waiting = client.ping(FIRST.withPort(9), PATIENCE);

        client.close();

        assertThat(failureOf(waiting).reason()).isEqualTo(Reason.SHUT_DOWN);
    }

    @Test
    void anAddedNetEndsTheAutomaticOnes() throws Exception {
        Nid server = server(FIRST).nids().get(0);
        Node node = keep(new NodeBuilder().start());
        node.ping(server, PATIENCE).join();

        Nid own = node.addNet(NetConfig.of(SECOND));

        assertThat(node.nids()).containsExactly(own);
        assertThat(own.port()).isPositive();
        assertThat(node.ping(server, PATIENCE).join().nids()).containsExactly(server);
        assertThat(failureOf(node.ping(Nid.parse("127.0.19.1:9@tcp1"), PATIENCE))
                        .reason())
                .isEqualTo(Reason.NO_ROUTE);
    }

    @Test
    @Tag("slow")
    void itFindsRdmaByDiscoveryAndFailsOverToTcpAndBack() throws Exception {
        FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
        Node server = start(new O2ibDriverProvider(fabric.host((int) FIRST.toLong())));
        server.addNet(NetConfig.of(Nid.parse("127.0.19.1:0@o2ib")).withRdma(RdmaPolicy.PREFER));
        Nid rdma = serve(server).nids().get(0);
        Nid tcp = server.nids().get(1);
        host.route(tcp, "127.0.19.2");
        FakeHost device = fabric.host((int) Nid.parse("127.0.19.2").toLong());
        Node client = start(new O2ibDriverProvider(device));
        RpcClient rpc = keep(Rpc.client(client));

        awaitNet(client, rpc, tcp, rdma.net());
        device.cut();
        awaitNet(client, rpc, rdma, tcp.net());
        device.mend();
        fabric.resume();
        awaitNet(client, rpc, rdma, rdma.net());
    }

    private static void awaitNet(Node client, RpcClient rpc, Nid server, Net net) {
        Eventually.holds(() -> {
            assertThat(who(rpc, server).join().port()).isEqualTo(server.port());
            assertThat(client.topology().transportTo(server).net()).isEqualTo(net);
        });
    }
}

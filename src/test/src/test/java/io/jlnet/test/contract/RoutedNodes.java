package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.socket.internal.SocketDriverProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A node on loopback tcp and one on the in-memory verbs, and the routers that join them. */
public final class RoutedNodes implements AutoCloseable {
    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final int port = new LoopbackNodes().port();
    private final List<Node> all = new ArrayList<>();

    public final Node onTcp = start(LoopbackNodes.freshNid());
    public final Node onRdma = start(freshRdmaNid());

    public RoutedNodes() throws IOException {}

    /** Starts a router, and gives both ends a route through it. */
    public ManagedNode addRouter() throws LnetException {
        Nid tcp = LoopbackNodes.freshNid();
        Nid rdma = freshRdmaNid();
        ManagedNode router = start(tcp, rdma);
        router.topology().setRouting(true);
        onTcp.topology().addRoute(rdma.net(), tcp);
        onRdma.topology().addRoute(tcp.net(), rdma);
        return router;
    }

    private Nid freshRdmaNid() {
        return Nid.parse("192.0.2." + (1 + all.size()) + "@o2ib");
    }

    private ManagedNode start(Nid... nids) throws LnetException {
        var rdma = new O2ibDriverProvider(fabric.host((int) freshRdmaNid().toLong()));
        List<DriverProvider> drivers = List.of(new SocketDriverProvider(), rdma);
        var settings = new DriverSettings(
                port,
                987,
                DriverSettings.Accept.BY_PORT,
                false,
                DriverSettings.DEFAULTS.allowed(),
                DriverSettings.DEFAULTS.timeout());
        ManagedNode node = NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), drivers, settings),
                Stream.of(nids).map(NetConfig::of).toList());
        all.add(node);
        return node;
    }

    /** Fails if a node or the fabric has met anything wrong. */
    @Override
    public void close() {
        all.forEach(Node::close);
        for (Node node : all) {
            assertThat(node.counters().exceptions()).isZero();
            assertThat(node.counters().protocolErrors()).isZero();
        }
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }
}

package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.socket.internal.SocketDriverProvider;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What joins a test's nodes: real sockets, the in-memory verbs, or both at once. */
enum TestTransport {
    TCP,
    VERBS,
    BOTH;

    /** Makes the nodes of one test. */
    final class Site implements AutoCloseable {
        private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
        private final List<Node> nodes = new ArrayList<>();
        private final int port;

        private Site() throws IOException {
            port = new LoopbackNodes().port();
        }

        Node start(Progress progress) throws LnetException {
            Nid rdma = Nid.parse("192.0.2." + (nodes.size() + 1) + "@o2ib");
            List<NetConfig> nets = new ArrayList<>();
            if (TestTransport.this != TCP) {
                nets.add(NetConfig.of(rdma));
            }
            if (TestTransport.this != VERBS) {
                nets.add(NetConfig.of(LoopbackNodes.freshNid()).withIoThreads(2));
            }
            DriverSettings usual = DriverSettings.DEFAULTS;
            NodeSettings settings = new NodeSettings(
                    new ImaginaryHost(),
                    List.of(new SocketDriverProvider(), new O2ibDriverProvider(fabric.host((int) rdma.toLong()))),
                    new DriverSettings(
                            port, port, DriverSettings.Accept.BY_PORT, false, usual.allowed(), usual.timeout()),
                    new PoolSettings(0, true),
                    progress,
                    Duration.ZERO,
                    null,
                    null);
            Node node = NodeFactory.start(settings, nets);
            nodes.add(node);
            return node;
        }

        @Override
        public void close() {
            nodes.forEach(Node::close);
            assertThat(fabric.violations()).isEmpty();
            assertThat(fabric.leaks()).isEmpty();
            nodes.forEach(node -> assertThat(node.counters().exceptions()).isZero());
        }
    }

    Site open() throws IOException {
        return new Site();
    }
}

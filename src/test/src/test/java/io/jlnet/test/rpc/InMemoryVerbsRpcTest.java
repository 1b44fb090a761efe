package io.jlnet.test.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import java.util.List;

/** RPC over the o2ib driver's logic. This does not show that RDMA works. */
class InMemoryVerbsRpcTest extends RpcContract {
    private static final Nid SERVER = Nid.parse("192.0.2.1@o2ib");
    private static final Nid CLIENT = Nid.parse("192.0.2.2@o2ib");

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final FakeHost serverHost = fabric.host((int) SERVER.toLong());

    @Override
    void connect() throws LnetException {
        serverNode = node(SERVER, serverHost);
        clientNode = node(CLIENT, clientHost(fabric, (int) CLIENT.toLong()));
    }

    FakeHost clientHost(FakeFabric on, int address) {
        return on.host(address);
    }

    private static Node node(Nid nid, FakeHost host) throws LnetException {
        List<DriverProvider> drivers = List.of(new O2ibDriverProvider(host));
        return NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), drivers, DriverSettings.DEFAULTS), List.of(NetConfig.of(nid)));
    }

    @Override
    void breakConnections() {
        serverHost.queuePairs().forEach(queuePair -> serverHost.breakQueuePair(queuePair.number()));
    }

    @Override
    void afterClose() {
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }
}

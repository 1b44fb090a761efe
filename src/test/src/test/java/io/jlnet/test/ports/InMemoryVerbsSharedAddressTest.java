package io.jlnet.test.ports;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.DriverSettings.Accept;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import java.util.List;

class InMemoryVerbsSharedAddressTest extends SharedAddressContract {

    private static final Nid ADDRESS = Nid.parse("192.0.2.1@o2ib");

    private final FakeHost device = new FakeFabric(DeviceProfile.CONNECTX5).host((int) ADDRESS.toLong());

    private Node start(Accept accept, int port) throws LnetException {
        DriverSettings usual = DriverSettings.DEFAULTS;
        DriverSettings drivers = new DriverSettings(
                usual.acceptPort(), usual.servicePort(), accept, false, usual.allowed(), usual.timeout(), port, true);
        return NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(new O2ibDriverProvider(device)), drivers),
                List.of(NetConfig.of(ADDRESS).withRdma(RdmaPolicy.REQUIRE)));
    }

    @Override
    int usualPort() {
        return DriverSettings.DEFAULTS.servicePort();
    }

    @Override
    Node startPlain() throws LnetException {
        return start(Accept.BY_PORT, DriverSettings.NO_PORT);
    }

    @Override
    Node startServer(int port) throws LnetException {
        return start(Accept.BY_PORT, port);
    }

    @Override
    Node startClient() throws LnetException {
        return start(Accept.NONE, DriverSettings.NO_PORT);
    }
}

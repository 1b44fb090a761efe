package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.socket.internal.SocketDriverProvider;
import java.util.List;
import java.util.stream.Stream;

/** Two o2ib NIDs: on the in-memory verbs, or on a device if {@code JLNET_TEST_RDMA_NIDS} names them. */
final class RdmaEnds {
    private static final String REAL = System.getenv().getOrDefault("JLNET_TEST_RDMA_NIDS", "");

    final List<Nid> nids = Stream.of((REAL.isEmpty() ? "192.0.2.1@o2ib,192.0.2.2@o2ib" : REAL).split(","))
            .map(Nid::parse)
            .toList();

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final List<FakeHost> hosts =
            nids.stream().map(nid -> fabric.host((int) nid.toLong())).toList();

    static boolean areInMemory() {
        return REAL.isEmpty();
    }

    /** Starts a node with a tcp NID, and with that of end 0 or 1. */
    Node start(int end, Nid tcp, int port) throws LnetException {
        NetConfig rdma = NetConfig.of(nids.get(end));
        if (!areInMemory()) {
            return LoadNode.onTcp(tcp, port).net(rdma).servicePort(port).start();
        }
        List<DriverProvider> drivers = List.of(new SocketDriverProvider(), new O2ibDriverProvider(hosts.get(end)));
        return LoadNode.onImaginaryHost(drivers, port, Progress.THREAD, NetConfig.of(tcp), rdma);
    }

    FakeHost host(int end) {
        return hosts.get(end);
    }

    long pinnedInMemory() {
        return hosts.stream().mapToLong(FakeHost::pinnedBytes).sum();
    }

    void assertNoMisuse() {
        assertThat(fabric.violations()).isEmpty();
    }

    void assertAllFreed() {
        assertThat(fabric.leaks()).isEmpty();
    }
}

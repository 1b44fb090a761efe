package io.jlnet.test.baseline;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.socket.internal.SocketDriverProvider;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Nodes with both real drivers, tcp on loopback and o2ib on the in-memory verbs, each with a control socket. */
final class Site implements AutoCloseable {
    final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);

    private final Path folder;
    private final DriverSettings drivers;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    Site(Path folder) throws IOException {
        this.folder = folder;
        this.drivers = new DriverSettings(
                new LoopbackNodes().port(),
                987,
                DriverSettings.Accept.BY_PORT,
                false,
                DriverSettings.DEFAULTS.allowed(),
                DriverSettings.DEFAULTS.timeout());
    }

    static int address(String text) {
        return (int) Nid.parse(text).toLong();
    }

    /** Returns the control socket of a new node, which has no net yet. */
    Path start(FakeHost host) throws LnetException {
        ManagedNode node = NodeFactory.start(new NodeSettings(
                new ImaginaryHost(), List.of(new SocketDriverProvider(), new O2ibDriverProvider(host)), drivers));
        closers.push(node::close);
        Path socket = folder.resolve("node" + closers.size());
        closers.push(ControlServer.open(node, socket)::close);
        return socket;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}

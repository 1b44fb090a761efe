package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.DriverSettings.Accept;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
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
import io.jlnet.socket.internal.SocketDriverProvider;
import io.jlnet.test.guest.Eventually;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients of one address that all need its plain NID, since their peer is their gateway. The locks are real. */
@Timeout(120)
class PlainNidTurnsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Deque<Node> nodes = new ArrayDeque<>();
    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final Map<Nid, FakeHost> devices = new HashMap<>();
    private final Semaphore toldToWait = new Semaphore(0);
    private int port;

    private final Host host = new Host() {
        private final Host linux = new LinuxHost();

        @Override
        public HostInterface resolve(NetConfig config) throws LnetException {
            return linux.resolve(config);
        }

        @Override
        public Claim claim(HostInterface chosen) throws LnetException {
            return linux.claim(chosen);
        }

        @Override
        public Claim claim(HostInterface chosen, int port, boolean listens) throws LnetException {
            return linux.claim(chosen, port, listens);
        }

        @Override
        public Claim borrow(HostInterface chosen, int port) throws LnetException {
            try {
                return linux.borrow(chosen, port);
            } catch (LnetException e) {
                toldToWait.release(e.reason() == Reason.BUSY ? 1 : 0);
                throw e;
            }
        }

        @Override
        public long lockedMemoryLimit() {
            return Long.MAX_VALUE;
        }
    };

    @AfterEach
    void closeAll() {
        nodes.forEach(Node::close);
    }

    private Node start(Nid nid, Accept accept) throws LnetException {
        DriverSettings usual = DriverSettings.DEFAULTS;
        DriverSettings drivers = new DriverSettings(
                port, port, accept, false, usual.allowed(), usual.timeout(), DriverSettings.NO_PORT, true);
        boolean rdma = nid.net().isRdma();
        DriverProvider provider = rdma
                ? new O2ibDriverProvider(devices.computeIfAbsent(nid, each -> fabric.host((int) each.toLong())))
                : new SocketDriverProvider();
        NetConfig config = rdma ? NetConfig.of(nid).withRdma(RdmaPolicy.REQUIRE) : NetConfig.of(nid);
        nodes.push(NodeFactory.start(new NodeSettings(host, List.of(provider), drivers), List.of(config)));
        return nodes.peek();
    }

    private Node startClient(Nid address, Nid gateway) throws LnetException {
        Node client = start(address, Accept.NONE);
        client.topology().addRoute(Net.parse("tcp99"), gateway);
        return client;
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp48", "o2ib48"})
    void clientsTakeTurnsAndGiveWayToANode(String net) throws Exception {
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        Nid shared = Nid.parse("127.0.18.21@" + net);
        Nid gateway = Nid.parse("127.0.18.22@" + net);
        start(gateway, Accept.BY_PORT);
        Node first = startClient(shared, gateway);
        first.ping(gateway, PATIENCE).join();

        Node second = startClient(shared, gateway);
        CompletableFuture<?> waiting = second.ping(gateway, PATIENCE);
        toldToWait.acquire();
        assertThat(waiting).isNotDone();

        // The first client stays, but has no more use for the NID.
        first.topology().removeRoute(Net.parse("tcp99"), gateway);
        first.topology().disconnect(gateway);
        waiting.join();

        Node plain = start(shared, Accept.BY_PORT);
        Eventually.holds(() -> assertThat(catchThrowable(second.ping(gateway, PATIENCE)::join))
                .cause()
                .isInstanceOfSatisfying(
                        LnetException.class,
                        e -> assertThat(e.diagnosis().cause()).isEqualTo("one-node-per-address")));
        assertThat(plain.ping(gateway, PATIENCE).join().nids()).containsExactly(gateway);
    }
}

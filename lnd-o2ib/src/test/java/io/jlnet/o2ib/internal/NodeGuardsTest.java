package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The guards that take the engine and the driver together, on whole nodes over in-memory verbs. */
class NodeGuardsTest {
    private static final Duration WAIT = Duration.ofSeconds(50);
    private static final Nid WARY = Nid.parse("192.0.2.1@o2ib");
    private static final Nid GOOD = Nid.parse("192.0.2.2@o2ib");
    private static final Nid OTHER = Nid.parse("192.0.2.3@o2ib");

    private final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    private final List<Node> nodes = new ArrayList<>();

    private Node start(Nid nid) throws LnetException {
        return start(nid, any -> true, Map.of());
    }

    private Node start(Nid nid, Predicate<Nid> allowed, Map<Setting, Long> limits) throws LnetException {
        DriverProvider driver = new O2ibDriverProvider(fabric.host((int) nid.toLong()));
        DriverSettings drivers = new DriverSettings(988, 987, DriverSettings.Accept.BY_PORT, false, allowed, WAIT);
        Node node = NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(driver), drivers), limits, List.of(NetConfig.of(nid)));
        nodes.add(node);
        return node;
    }

    @AfterEach
    void closeNodes() {
        nodes.forEach(Node::close);
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }

    private static void assertPings(Node from, Nid peer) throws Exception {
        assertThat(from.ping(peer, WAIT).get().nids()).contains(peer);
    }

    private static void assertPingFails(Node from, Nid peer, Reason reason, String words) {
        assertThatThrownBy(() -> from.ping(peer, WAIT).get())
                .cause()
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(reason))
                .hasMessageContaining(words);
    }

    @Test
    void theAllowListHoldsBothWays() throws Exception {
        Node wary = start(WARY, GOOD::equals, Map.of());

        assertPingFails(start(OTHER), WARY, Reason.PEER_REFUSED, "FATAL");
        assertPingFails(wary, OTHER, Reason.NOT_ALLOWED, "allow-list");
        assertPings(start(GOOD), WARY);
    }

    @Test
    void aNodeAtItsLimitOfPeersTurnsANewOneAwayAtOnceAndKeepsTheOld() throws Exception {
        Node full = start(WARY, any -> true, Map.of(Setting.MAX_PEERS, 1L));
        Node old = start(GOOD);
        assertPings(old, WARY);

        assertPingFails(start(OTHER), WARY, Reason.PEER_REFUSED, "NO_RESOURCES");
        assertPingFails(full, OTHER, Reason.LIMIT_REACHED, "max_peers is 1");
        assertPings(old, WARY);
    }

    @Test
    void memoryBeyondTheLimitIsNotPinnedUntilSomeIsGivenBack() throws Exception {
        Node node = start(WARY, any -> true, Map.of(Setting.MAX_PINNED_BYTES, 16L << 20));
        ByteBuffer memory = ByteBuffer.allocateDirect(9 << 20);
        Buffer first = node.buffers().register(memory);

        assertThatThrownBy(() -> node.buffers().register(memory))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.OUT_OF_MEMORY))
                .hasMessageContaining("max_pinned_bytes is " + (16 << 20));
        assertPings(start(GOOD), WARY);

        first.close();
        node.buffers().register(memory).close();
    }
}

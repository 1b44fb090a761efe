package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Transfer;
import io.jlnet.socket.internal.SocketDriverProvider;
import io.jlnet.test.contract.LoopbackNodes;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failed node whose state is too damaged for it to close in order. */
@Tag("slow")
class StuckLinkTest {
    /** Returns the real thing, except that its links cannot close. */
    private static <T> T damaged(Class<T> type, Object real, boolean throwing) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
            if (type == Link.class && method.getName().equals("close")) {
                if (throwing) {
                    throw new IllegalStateException("expected by the test");
                }
                return null;
            }
            Object result = method.invoke(real, given);
            Class<?> kind = method.getReturnType();
            return kind == Driver.class || kind == Link.class ? damaged(kind, result, throwing) : result;
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itStillEndsItsWorkAndFreesItsConnectionsAndItsNid(boolean throwing) throws Exception {
        LoopbackNodes nodes = new LoopbackNodes();
        DriverSettings usual = DriverSettings.DEFAULTS;
        NodeSettings settings = new NodeSettings(
                new LinuxHost(),
                List.of(damaged(DriverProvider.class, new SocketDriverProvider(), throwing)),
                new DriverSettings(
                        nodes.port(),
                        usual.servicePort(),
                        DriverSettings.Accept.ALL,
                        false,
                        usual.allowed(),
                        usual.timeout()));
        NetConfig net = NetConfig.of(LoopbackNodes.freshNid());
        try (Node peer = nodes.builder().start();
                ManagedNode node = NodeFactory.start(settings, List.of(net))) {
            CompletableFuture<Nid> down = new CompletableFuture<>();
            peer.addPeerListener(new PeerListener() {
                @Override
                public void onDown(Nid nid, LnetException why) {
                    down.complete(nid);
                }
            });
            Nid other = peer.nids().get(0);
            node.ping(other, Duration.ofSeconds(20)).join();
            Transfer transfer = node.newTransfer().to(other).portal(1).timeout(Duration.ofHours(1));
            CompletableFuture<Long> unanswered = transfer.put();
            Error error = new InternalError("expected by the test");

            assertThatThrownBy(() -> node.inspect(admin -> {
                        throw error;
                    }))
                    .hasCause(error);

            assertThatThrownBy(() -> node.whenClosed().get(30, TimeUnit.SECONDS))
                    .hasRootCause(error);
            assertThatThrownBy(() -> unanswered.get(10, TimeUnit.SECONDS)).hasCauseInstanceOf(LnetException.class);
            transfer.whenReleased().get(10, TimeUnit.SECONDS);
            assertThat(down.get(10, TimeUnit.SECONDS)).isEqualTo(net.nid());
            assertThat(node.counters()).isNotNull();
            try (Node successor =
                    new NodeBuilder().acceptPort(nodes.port()).net(net).start()) {
                successor.ping(other, Duration.ofSeconds(20)).join();
            }
        }
    }
}

package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.inprocess.Fabric;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.Commands;
import io.jlnet.internal.ops.control.NodeOwner;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FallbackTest {
    private static final Nid RDMA = Nid.parse("10.0.0.1@o2ib3");
    private static final Nid TWIN = Nid.parse("10.0.0.1@tcp3");
    private static final NetConfig PREFER = NetConfig.of(RDMA).withRdma(RdmaPolicy.PREFER);

    private final Fabric fabric = new Fabric(1);
    private final DriverProvider inProcess = fabric.providers().get(0);
    private Reason rdmaFailure;
    private int rdmaDriversMade;

    private final DriverProvider rdma = new DriverProvider() {
        @Override
        public int netType() {
            return Net.O2IB.type();
        }

        @Override
        public Driver create(DriverContext context) throws LnetException {
            rdmaDriversMade++;
            if (rdmaFailure != null) {
                throw new LnetException(rdmaFailure, "no luck");
            }
            return inProcess.create(context);
        }
    };

    private NodeBuilder builder() {
        List<DriverProvider> providers = new ArrayList<>(List.of(rdma));
        providers.addAll(fabric.providers());
        return new NodeBuilder(fabric, () -> providers);
    }

    @Test
    void preferGivesBothNidsWithRdmaFirst() throws Exception {
        try (Node node = builder().start()) {
            assertThat(node.addNet(PREFER.withPeerCredits(32))).isEqualTo(RDMA);
            assertThat(node.nids()).containsExactly(RDMA, TWIN);
            assertThat(node.fallbackCause(TWIN)).isNull();
            assertThat(peerCreditsOfLast(node)).isEqualTo(32);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_RDMA_LIBRARY", "NO_RDMA_DEVICE", "DEVICE_ERROR", "OUT_OF_MEMORY"})
    void preferGoesOnWithTcpAndKeepsTheCauseUntilRdmaStarts(Reason reason) throws Exception {
        rdmaFailure = reason;
        try (Node node = builder().net(PREFER).start()) {
            assertThat(node.nids()).containsExactly(TWIN);
            assertThat(node.fallbackCause(TWIN).reason()).isEqualTo(reason);
            assertThatThrownBy(() -> node.addNet(NetConfig.of(RDMA))).hasMessageContaining("no luck");

            rdmaFailure = null;
            assertThat(node.addNet(PREFER)).isEqualTo(RDMA);
            assertThat(node.nids()).containsExactly(TWIN, RDMA);
            assertThat(node.fallbackCause(TWIN)).isNull();
        }
    }

    @Test
    void offNeverTouchesTheRdmaDriver() throws Exception {
        try (Node node = builder().net(PREFER.withRdma(RdmaPolicy.OFF)).start()) {
            assertThat(node.nids()).containsExactly(TWIN);
            assertThat(node.fallbackCause(TWIN)).isNull();
            assertThat(rdmaDriversMade).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.1@o2ib3", "10.0.0.1@tcp3"})
    void eitherNidInUseLeavesNeither(String taken) throws Exception {
        try (Node other = builder().net(NetConfig.of(Nid.parse(taken))).start();
                Node node = builder().start()) {
            assertThatThrownBy(() -> node.addNet(PREFER))
                    .isInstanceOfSatisfying(
                            LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.NID_IN_USE));
            assertThat(node.nids()).isEmpty();
            other.removeNet(Nid.parse(taken));
            node.addNet(PREFER);
            assertThat(node.nids()).containsExactly(RDMA, TWIN);
        }
    }

    @Test
    void aTwinThatTheBuilderNamesAnywayHasItsOwnSettings() throws Exception {
        try (Node node = builder()
                .net(NetConfig.of(RDMA))
                .net(NetConfig.of(TWIN).withPeerCredits(5))
                .tune(net -> net.withRdma(RdmaPolicy.PREFER))
                .start()) {
            assertThat(node.nids()).containsExactly(RDMA, TWIN);
            assertThat(peerCreditsOfLast(node)).isEqualTo(5);
        }
    }

    @Test
    void aFailedCommandTakesBackTheTwinsItMadeAndNoOthers() throws Exception {
        try (Node other =
                        builder().net(NetConfig.of(Nid.parse("10.0.0.3@o2ib3"))).start();
                Node node = builder().net(NetConfig.of(TWIN)).start()) {
            String nids = RDMA + ",10.0.0.2@o2ib3," + other.nids().get(0);
            Reply reply = new Commands((ManagedNode) node, NodeOwner.APPLICATION)
                    .execute(new Request("net add", Map.of("nid", nids, "fallback", "tcp")));
            assertThat(reply.errors()).extracting(Problem::cause).containsExactly("nid-in-use");
            assertThat(node.nids()).containsExactly(TWIN);
        }
    }

    private static int peerCreditsOfLast(Node node) {
        List<InterfaceStatus> all = ((ManagedNode) node).interfaces();
        return all.get(all.size() - 1).settings().config().peerCredits();
    }
}

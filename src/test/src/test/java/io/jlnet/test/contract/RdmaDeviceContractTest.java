package io.jlnet.test.contract;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The o2ib driver on a real device: Soft-RoCE in a guest, or a card. */
@EnabledIfEnvironmentVariable(
        named = RdmaDeviceContractTest.NIDS,
        matches = ".+,.+",
        disabledReason = "needs an RDMA device: set " + RdmaDeviceContractTest.NIDS + " to two o2ib NIDs of this host")
class RdmaDeviceContractTest extends DriverContract {
    static final String NIDS = "JLNET_TEST_RDMA_NIDS";
    /** A high port, so that the test needs no root. */
    private static final int PORT = 9870;

    @Override
    Ends connect() throws LnetException {
        String[] nids = System.getenv(NIDS).split(",", -1);
        return Ends.of(node(nids[0]), node(nids[1]));
    }

    private static Node node(String nid) throws LnetException {
        return new NodeBuilder()
                .servicePort(PORT)
                .net(NetConfig.of(Nid.parse(nid)).withConnsPerPeer(4))
                .start();
    }
}

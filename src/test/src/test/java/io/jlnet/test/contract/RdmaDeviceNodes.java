package io.jlnet.test.contract;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Starts o2ib nodes on a real device: Soft-RoCE in a guest, or a card. */
public final class RdmaDeviceNodes {
    static final String NIDS = "JLNET_TEST_RDMA_NIDS";

    /** A high port, so that the tests need no root. */
    private static final int PORT = 9870;

    /** Marks the tests that use them. */
    @Retention(RetentionPolicy.RUNTIME)
    @EnabledIfEnvironmentVariable(
            named = NIDS,
            matches = ".+,.+",
            disabledReason = "needs an RDMA device: set " + NIDS + " to two o2ib NIDs of this host")
    public @interface Needed {}

    private RdmaDeviceNodes() {}

    /** Takes the first or the second of the NIDs, by 0 or 1. */
    public static Node start(int index) throws LnetException {
        Nid nid = Nid.parse(System.getenv(NIDS).split(",", -1)[index]);
        return new NodeBuilder()
                .servicePort(PORT)
                .net(NetConfig.of(nid).withConnsPerPeer(4))
                .start();
    }
}

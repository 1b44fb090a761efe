package io.jlnet.internal.node;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.Reason;
import java.util.Set;

/** The rules of {@link RdmaPolicy}. */
final class Fallback {
    private static final Set<Reason> NO_USABLE_RDMA = Set.of(
            Reason.NO_DRIVER, Reason.NO_RDMA_LIBRARY, Reason.NO_RDMA_DEVICE, Reason.DEVICE_ERROR, Reason.OUT_OF_MEMORY);

    private Fallback() {}

    static boolean wantsTwin(NetConfig config) {
        return config.net().isRdma() && config.rdma() != RdmaPolicy.REQUIRE;
    }

    /** Any other failure, such as a NID or port in use, is a mistake that TCP would only hide. */
    static boolean covers(LnetException failure) {
        return NO_USABLE_RDMA.contains(failure.reason());
    }

    /** Copies the settings that mean the same to both drivers. */
    static NetConfig twinOf(NetConfig rdma, HostInterface chosen) {
        Nid named = rdma.nid();
        return NetConfig.of(Twins.of(named != null ? named : chosen.nid()))
                .withInterface(chosen.name())
                .withCredits(rdma.credits())
                .withPeerCredits(rdma.peerCredits())
                .withPeerBufferCredits(rdma.peerBufferCredits())
                .withPeerTimeoutSeconds(rdma.peerTimeoutSeconds())
                .withIoThreads(rdma.ioThreads())
                .withTos(rdma.tos());
    }
}

package io.jlnet.internal.cause;

import io.jlnet.lnet.Reason;

/** What can be wrong with this host. */
public enum HostCause implements Cause {
    NO_SUCH_INTERFACE(Reason.NO_SUCH_INTERFACE),
    INTERFACE_DOWN(Reason.INTERFACE_DOWN),
    NO_CARRIER(Reason.INTERFACE_DOWN),
    NO_ADDRESS(Reason.NO_ADDRESS),

    NO_RDMA_DEVICE(Reason.NO_RDMA_DEVICE),

    NO_RDMA_LIBRARY(Reason.NO_RDMA_LIBRARY),
    SHIM_NOT_LOADABLE(Reason.NO_RDMA_LIBRARY),
    NO_RDMA_PROVIDER(Reason.NO_RDMA_LIBRARY),
    RDMA_VERSION_MISMATCH(Reason.NO_RDMA_LIBRARY),
    NO_DEVICE_NODE(Reason.NO_RDMA_DEVICE),
    DEVICE_NODE_DENIED(Reason.NO_RDMA_DEVICE),

    PORT_DOWN(Reason.INTERFACE_DOWN),
    NO_SUBNET_MANAGER(Reason.INTERFACE_DOWN),
    ZERO_NODE_GUID(Reason.DEVICE_ERROR),

    LOCKED_MEMORY_LOW(Reason.OUT_OF_MEMORY),
    NO_LOW_PORT(Reason.NOT_ALLOWED),
    PORT_IN_USE(Reason.PORT_IN_USE),
    NID_IN_USE(Reason.NID_IN_USE),

    NO_GID(Reason.NO_RDMA_DEVICE),
    ROCE_V1_ONLY(Reason.NO_ROUTE),
    MTU_INCONSISTENT(Reason.DEVICE_ERROR),
    RAILS_SHARE_SUBNET(Reason.NO_ROUTE),
    FAULT_RULES_ACTIVE(Reason.CONNECTION_LOST),
    RETRANSMITS_RISING(Reason.DEVICE_ERROR);

    private final Reason reason;

    HostCause(Reason reason) {
        this.reason = reason;
    }

    @Override
    public Reason reason() {
        return reason;
    }
}

package io.jlnet.internal.diagnosis;

import io.jlnet.lnet.Reason;

/** What can be wrong with this host. */
public enum HostCause implements Cause {
    NO_SUCH_INTERFACE(Reason.NO_SUCH_INTERFACE),
    INTERFACE_DOWN(Reason.INTERFACE_DOWN),
    NO_ADDRESS(Reason.NO_ADDRESS),
    NO_RDMA_DEVICE(Reason.NO_RDMA_DEVICE);

    private final Reason reason;

    HostCause(Reason reason) {
        this.reason = reason;
    }

    @Override
    public Reason reason() {
        return reason;
    }
}

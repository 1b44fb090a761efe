package io.jlnet.internal.cause;

import io.jlnet.lnet.Reason;

/** What can be wrong with the kernel's LNet while it runs. Only the doctor finds these. */
public enum KernelStateCause implements Cause {
    NI_DOWN(Reason.INTERFACE_DOWN),
    NI_RECOVERING(Reason.CONNECTION_LOST),
    QUEUES_TOO_LARGE(Reason.BAD_ARGUMENT),
    PEER_DOWN(Reason.PEER_UNREACHABLE),
    PEER_RECOVERING(Reason.CONNECTION_LOST),
    GATEWAY_DOWN(Reason.NO_ROUTE),
    ROUTE_DOWN(Reason.NO_ROUTE),
    CREDITS_EXHAUSTED(Reason.QUEUE_FULL),
    ROUTER_BUFFERS_EXHAUSTED(Reason.QUEUE_FULL),
    PORT_DIFFERS(Reason.NOT_LISTENING),
    LNET_BUSY(Reason.BUSY),
    SHUTDOWN_WAITING(Reason.BUSY);

    private final Reason reason;

    KernelStateCause(Reason reason) {
        this.reason = reason;
    }

    @Override
    public Reason reason() {
        return reason;
    }
}

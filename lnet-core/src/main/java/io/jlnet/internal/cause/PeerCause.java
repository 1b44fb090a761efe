package io.jlnet.internal.cause;

import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Reason;

/** What can be wrong on the way to a peer, or at the peer. */
public enum PeerCause implements Cause {
    NO_ROUTE(Reason.NO_ROUTE),
    NO_IP_ROUTE(Reason.NO_ROUTE),
    WRONG_INTERFACE(Reason.NO_ROUTE),
    NO_FABRIC_PATH(Reason.NO_ROUTE),
    ADDRESS_UNRESOLVED(Reason.PEER_UNREACHABLE),
    /** {@link #ADDRESS_UNRESOLVED} or {@link #FILTERED}, where they cannot be told apart. */
    PEER_UNREACHABLE(Reason.PEER_UNREACHABLE),
    FILTERED(Reason.PEER_UNREACHABLE),
    RDMA_UNANSWERED(Reason.PEER_UNREACHABLE),
    NOT_LISTENING(Reason.NOT_LISTENING),
    HELLO_UNANSWERED(Reason.TIMED_OUT),
    NOT_LNET(Reason.PROTOCOL_ERROR),
    WRONG_NET_NUMBER(Reason.PEER_REFUSED),
    WRONG_NID(Reason.PEER_REFUSED),
    HIGH_PORT_REFUSED(Reason.PEER_REFUSED),
    ONE_NODE_PER_ADDRESS(Reason.PEER_REFUSED),
    CLIENT_GONE(Reason.PEER_UNREACHABLE),
    /** The peer gave no specific reason. */
    PEER_REFUSED(Reason.PEER_REFUSED),
    REJECTED_RACE(Reason.PEER_REFUSED),
    REJECTED_NO_RESOURCES(Reason.PEER_REFUSED),
    REJECTED_FATAL(Reason.PEER_REFUSED),
    REJECTED_VERSION(Reason.PEER_REFUSED),
    REJECTED_STALE(Reason.PEER_REFUSED),
    REJECTED_FRAGMENTS(Reason.PEER_REFUSED),
    REJECTED_QUEUE_DEPTH(Reason.PEER_REFUSED),
    REJECTED_SERVICE_ID(Reason.PEER_REFUSED),
    REJECTED_EARLY(Reason.PEER_REFUSED),
    ADDRESS_TRANSLATED(Reason.PEER_UNREACHABLE),
    PARTLY_CHECKED(Reason.NOT_ALLOWED),
    MTU_MISMATCH(Reason.TIMED_OUT),
    LOOPBACK_FAILED(Reason.DEVICE_ERROR);

    private final Reason reason;

    PeerCause(Reason reason) {
        this.reason = reason;
    }

    @Override
    public Reason reason() {
        return reason;
    }

    public boolean matches(Diagnosis diagnosis) {
        return code().equals(diagnosis.cause());
    }
}

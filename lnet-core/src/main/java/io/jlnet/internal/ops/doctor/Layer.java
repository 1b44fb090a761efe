package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** The layers between two interfaces, from the bottom up. */
public enum Layer {
    ROUTE,
    ADDRESS,
    CONNECT,
    HANDSHAKE,
    PING,
    READ,
    WRITE;

    /** Returns the layer at which a ping has failed. */
    static Layer of(LnetException failure) {
        for (PeerCause cause : PeerCause.values()) {
            if (cause.matches(failure.diagnosis())) {
                return of(cause);
            }
        }
        return switch (failure.stage()) {
            case SETUP, QUEUE -> ROUTE;
            case CONNECT -> failure.reason() == Reason.PROTOCOL_ERROR ? HANDSHAKE : CONNECT;
            default -> PING;
        };
    }

    private static Layer of(PeerCause cause) {
        return switch (cause) {
            case NO_ROUTE, NO_IP_ROUTE, WRONG_INTERFACE -> ROUTE;
            case ADDRESS_UNRESOLVED -> ADDRESS;
            case NO_FABRIC_PATH, PEER_UNREACHABLE, FILTERED, RDMA_UNANSWERED, NOT_LISTENING -> CONNECT;
            default -> HANDSHAKE;
        };
    }
}

package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Reason;

/** The ways in which one send attempt can fail, as LNet's health statistics classify them. */
public enum Failure {
    LOCAL_INTERRUPT(Statistic.LOCAL_INTERRUPT_COUNT),
    LOCAL_DROPPED(Statistic.LOCAL_DROPPED_COUNT),
    LOCAL_ABORTED(Statistic.LOCAL_ABORTED_COUNT),
    LOCAL_NO_ROUTE(Statistic.LOCAL_NO_ROUTE_COUNT),
    /** The deadline passed while it waited for a credit. */
    LOCAL_TIMEOUT(Statistic.LOCAL_TIMEOUT_COUNT),
    LOCAL_ERROR(Statistic.LOCAL_ERROR_COUNT),
    REMOTE_DROPPED(Statistic.REMOTE_DROPPED_COUNT),
    REMOTE_ERROR(Statistic.REMOTE_ERROR_COUNT),
    /** It was sent, but the deadline passed before its answer was in. */
    REMOTE_TIMEOUT(Statistic.REMOTE_TIMEOUT_COUNT),
    /** The deadline passed while a link had it. */
    NETWORK_TIMEOUT(Statistic.NETWORK_TIMEOUT_COUNT);

    public final Statistic statistic;

    Failure(Statistic statistic) {
        this.statistic = statistic;
    }

    /** Classifies the reason that a link reports. */
    public static Failure of(Reason reason) {
        return switch (reason) {
            case INTERFACE_DOWN, NO_ADDRESS -> LOCAL_INTERRUPT;
            case OUT_OF_MEMORY, QUEUE_FULL, LIMIT_REACHED, NOT_ALLOWED -> LOCAL_DROPPED;
            case SHUT_DOWN, CANCELLED -> LOCAL_ABORTED;
            case NO_ROUTE -> LOCAL_NO_ROUTE;
            case PEER_UNREACHABLE, NOT_LISTENING, PEER_REFUSED, PEER_RESTARTED, CONNECTION_LOST, NO_MATCH ->
                REMOTE_DROPPED;
            case PROTOCOL_ERROR, REMOTE_ERROR -> REMOTE_ERROR;
            case TIMED_OUT -> NETWORK_TIMEOUT;
            default -> LOCAL_ERROR;
        };
    }
}

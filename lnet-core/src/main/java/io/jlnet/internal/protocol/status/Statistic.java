package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Limit;
import java.util.Locale;

/** A node-wide number, under the name and in the order that {@code stats show} gives it. */
public enum Statistic {
    /** The messages that are on their way out or in now. */
    MSGS_ALLOC,
    /** The most of those at once, since the last reset. */
    MSGS_MAX,
    /** The requests that wait for an ACK or a REPLY now. */
    RST_ALLOC,
    /** How often a peer broke the protocol. */
    ERRORS,
    SEND_COUNT,
    RESEND_COUNT,
    RESPONSE_TIMEOUT_COUNT,
    LOCAL_INTERRUPT_COUNT,
    LOCAL_DROPPED_COUNT,
    LOCAL_ABORTED_COUNT,
    LOCAL_NO_ROUTE_COUNT,
    LOCAL_TIMEOUT_COUNT,
    LOCAL_ERROR_COUNT,
    REMOTE_DROPPED_COUNT,
    REMOTE_ERROR_COUNT,
    REMOTE_TIMEOUT_COUNT,
    NETWORK_TIMEOUT_COUNT,
    /** Messages that were tried again, and failed on their last path too. */
    FAILED_RESENDS,
    /** Messages that were tried again, and then left. */
    SUCCESSFUL_RESENDS,
    RECV_COUNT,
    ROUTE_COUNT,
    DROP_COUNT,
    SEND_LENGTH,
    RECV_LENGTH,
    ROUTE_LENGTH,
    DROP_LENGTH,
    /** Connections and handshakes that were closed because the peer kept them waiting. */
    STALL_COUNT,
    /** Connections and messages refused for the allow-list, their source port, or a forged source NID. */
    DENIED_COUNT,
    MAX_CONNECTIONS_REFUSALS,
    MAX_HANDSHAKES_REFUSALS,
    MAX_PEERS_REFUSALS,
    MAX_NIDS_PER_PEER_REFUSALS,
    MAX_QUEUED_MESSAGES_REFUSALS,
    MAX_DEFERRED_MESSAGES_REFUSALS,
    MAX_PINNED_BYTES_REFUSALS;

    public static Statistic refusalsAt(Limit limit) {
        return valueOf("MAX_" + limit.name() + "_REFUSALS");
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns whether it is a current level rather than a counter. */
    public boolean isGauge() {
        return this == MSGS_ALLOC || this == MSGS_MAX || this == RST_ALLOC;
    }
}

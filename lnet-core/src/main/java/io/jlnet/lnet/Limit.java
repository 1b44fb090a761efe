package io.jlnet.lnet;

/**
 * A bound on what peers can make a node hold. The defaults are above what real clusters need. Each refusal at a limit
 * is counted and logged. Configuration files and {@code jlnetctl set} call {@link #PEERS} {@code max_peers}, and so on.
 * Later releases add limits.
 */
public enum Limit {
    /** Connections and queue pairs of all interfaces together. A tcp peer usually has three. */
    CONNECTIONS(1 << 19),
    /**
     * Handshakes in progress at one listener. The dials of one o2ib interface have the same bound, counted separately.
     */
    HANDSHAKES(4096),
    /** Known peers, each counted once for each of its NIDs. Idle ones are forgotten before a new one is refused. */
    PEERS(1 << 18),
    /**
     * The NIDs that one peer may list; LNet allows no more than the default. One that lists more counts as a separate
     * peer at each NID, so what it sends from another NID than the one expected fails.
     */
    NIDS_PER_PEER(199),
    /**
     * Outgoing messages, ACKs and REPLYs included. The queue for one NID may take half of what the others leave; past
     * that its sends fail, and its requests that need an answer are dropped. A NID with no queue is always served.
     */
    QUEUED_MESSAGES(1 << 18),
    /** Incoming messages that wait on a lazy portal or for a router's buffer, shared out in the same way. */
    DEFERRED_MESSAGES(1 << 18),
    /** Memory that is pinned for RDMA. The process's locked-memory limit holds as well. */
    PINNED_BYTES(1L << 40);

    private final long byDefault;

    Limit(long byDefault) {
        this.byDefault = byDefault;
    }

    /** Returns the value on a node that does not set it. */
    public long byDefault() {
        return byDefault;
    }
}

package io.jlnet.lnet;

/** What drives a node's {@link Loop}. */
public enum Progress {
    /** A thread of the node's own, which sleeps when there is nothing to do. The default. */
    THREAD,
    /** A thread of the node's own that never sleeps: the least latency, for a whole core. */
    BUSY_POLLING,
    /** The application, through {@link Loop#poll}. Nothing happens between its calls, not even answers to pings. */
    CALLER
}

package io.jlnet.lnet;

/** How an o2ib interface limits what a peer may write by RDMA. */
public enum SinkProtection {
    /** {@link #WINDOW} on a card with type 2 memory windows, else {@link #REGISTRATION}. The default. */
    AUTO,
    /** A memory window opens one transfer to one queue pair while it lasts. Soft-RoCE does not keep to its bounds. */
    WINDOW,
    /**
     * The bytes of each transfer are registered while it lasts, at the cost of two system calls. Meanwhile any peer that
     * guesses the key can write them.
     */
    REGISTRATION,
    /** One lasting key for each region, so any peer can overwrite any registered buffer. For trusted fabrics only. */
    NONE
}

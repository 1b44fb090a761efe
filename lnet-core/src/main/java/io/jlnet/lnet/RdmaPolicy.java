package io.jlnet.lnet;

/**
 * What an o2ib interface does about TCP when it is added. Its <em>tcp twin</em> is the tcp NID with the same address
 * and net number; a node that has that NID already keeps it as it is. An {@code @o2ib} NID always means RDMA, except to
 * a client that names no interface.
 */
public enum RdmaPolicy {
    /** The o2ib NID alone; adding it fails if RDMA cannot start. The default. */
    REQUIRE,
    /**
     * The o2ib NID and its tcp twin; or the twin alone if RDMA cannot start, and {@link Node#fallbackCause} says why.
     */
    PREFER,
    /** The tcp twin alone. No native code is loaded. */
    OFF
}

package io.jlnet.internal.ops.selftest.traffic;

import io.jlnet.lnet.Nid;

/**
 * A server of a test.
 *
 * @param source the NID that requests must leave from, or the wildcard
 */
public record Destination(Nid nid, int pid, Nid source) {
    public Destination(Nid nid, int pid) {
        this(nid, pid, Nid.ANY);
    }
}

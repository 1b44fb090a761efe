package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;

/**
 * A route to a remote net.
 *
 * @param hops 1 to 255, or {@link #UNKNOWN_HOPS}
 * @param priority 0 is the first
 */
public record Route(Net net, Nid gateway, int hops, int priority) {
    public static final int UNKNOWN_HOPS = -1;

    public Route {
        if (hops != UNKNOWN_HOPS && (hops < 1 || hops > 255)) {
            throw new IllegalArgumentException("a route has 1 to 255 hops, not " + hops);
        }
        if (priority < 0) {
            throw new IllegalArgumentException("a route's priority is 0 or more, not " + priority);
        }
        if (net.equals(Net.LO) || gateway.net().equals(Net.LO) || gateway == Nid.ANY) {
            throw new IllegalArgumentException("no route leads to " + net + " through " + gateway);
        }
    }

    /** Returns its cost from priority and hops. The lowest is preferred. */
    public long cost() {
        return (long) priority << 8 | Math.max(1, hops);
    }

    @Override
    public String toString() {
        return "route to " + net + " through " + gateway;
    }
}

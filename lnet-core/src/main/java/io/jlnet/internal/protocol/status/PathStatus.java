package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the path from one of this node's NIDs to one of a peer's.
 *
 * @param active whether it is among those that new messages take
 * @param trouble what is wrong with it, or null
 * @param pings the recovery pings since it last had full health
 * @param secondsToPing until the next recovery ping, or 0 if none is scheduled
 */
public record PathStatus(
        Nid local,
        int health,
        boolean connected,
        boolean active,
        @Nullable String trouble,
        long pings,
        long secondsToPing) {
    public static final int MAX_HEALTH = 1000;
}

package io.jlnet.internal.status;

import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the path from one of this node's NIDs to one of a peer's.
 *
 * @param active whether it is among those that new messages take
 * @param trouble what is wrong with it, or null
 */
public record PathStatus(
        Nid local,
        int health,
        boolean connected,
        boolean active,
        @Nullable String trouble) {
    public static final int WHOLE = 1000;
}

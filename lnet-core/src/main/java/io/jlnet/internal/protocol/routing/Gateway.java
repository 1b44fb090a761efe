package io.jlnet.internal.protocol.routing;

import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** A NID that routes lead through, and whether it answers. */
public final class Gateway {
    public final Nid nid;

    /** Why it counts as unreachable, or null. */
    public @Nullable String unreachableReason;

    Gateway(Nid nid) {
        this.nid = nid;
    }
}

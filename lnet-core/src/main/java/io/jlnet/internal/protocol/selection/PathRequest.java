package io.jlnet.internal.protocol.selection;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** The input and the result of path selection for one message. Reusable. */
public final class PathRequest {
    public Nid destination = Nid.ANY;
    public Nid source = Nid.ANY;
    public PathConstraint constraint = PathConstraint.EXACT_PAIR;

    /** The path to the next hop. */
    public @Nullable Path path;
    /** The destination for the header. */
    public @Nullable PeerInterface target;

    @SuppressWarnings("ReferenceEquality")
    public void set(Nid from, Nid to, PathConstraint allowed) {
        // A transfer mostly goes where it went before, and storing a reference costs the collector's barrier.
        if (source != from || destination != to || constraint != allowed) {
            source = from;
            destination = to;
            constraint = allowed;
        }
    }

    boolean allowsOtherNids() {
        return constraint == PathConstraint.ANY_PATH || constraint == PathConstraint.PREFER_DESTINATION;
    }
}

package io.jlnet.internal.protocol.selection;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** Where a message is meant to go, how freely its way may be chosen, and the way that was. Reusable. */
public final class PathRequest {
    /** How far the choice may stray from the NIDs that were named. */
    public enum Latitude {
        /** From that source to that destination. */
        NONE,
        /** To that destination, from anywhere. */
        SOURCE,
        /** To that destination while it works, and otherwise to another NID of its peer. */
        IF_NEED_BE,
        /** Any path to the peer. A source, if there is one, is the NID that the peer has just spoken to. */
        FULL
    }

    public Nid destination = Nid.ANY;
    public Nid source = Nid.ANY;
    public Latitude latitude = Latitude.NONE;

    /** The path to the next hop. */
    public @Nullable Path path;
    /** The NID that the header is to name. */
    public @Nullable PeerInterface target;

    public void set(Nid from, Nid to, Latitude freedom) {
        source = from;
        destination = to;
        latitude = freedom;
    }

    boolean allowsOtherNids() {
        return latitude == Latitude.FULL || latitude == Latitude.IF_NEED_BE;
    }
}

package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.List;

/** Where a peer check dials from. The defaults are for a running node, which has its interfaces already. */
public interface PeerSources {
    /** Brings up the interfaces and routes that lead to a NID. */
    default void prepareFor(Nid remote) throws LnetException {}

    /** Returns the NIDs to check for a peer: its own, or its gateways' if the check cannot get past them. */
    default List<Nid> targetsFor(Nid peer) throws LnetException {
        return List.of(peer);
    }

    default boolean includes(Nid local) {
        return true;
    }

    /** Returns false to check only the layers below a connection. */
    default boolean mayDial(Nid local) {
        return true;
    }

    /** May restate the results, and returns any findings that concern no single path. */
    default List<Finding> review(List<PathResult> paths) {
        return List.of();
    }
}

package io.jlnet.internal.node.admin;

import io.jlnet.internal.cause.Detour;
import io.jlnet.internal.host.SourceRouter;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** The routing of a node's tcp interfaces that share a subnet with another interface. */
public interface RailRouting {
    /** Lets the node change the host's routing for the interfaces that are added from now on. */
    void routeWith(SourceRouter router);

    /** Sets whether the host's routing is left alone for a NID. Rules in place stay until it is deleted. */
    void skipRouteSetup(Nid nid, boolean skip);

    /** Leaves the host's routing alone for every NID, for the rest of the node's life. Rules in place are still undone. */
    void skipAllRouteSetup();

    boolean skipsAllRouteSetup();

    /** Returns whether the host's routing is left alone for a NID, for either reason. */
    boolean skipsRouteSetup(Nid nid);

    /** Returns null unless the NID's packets leave by another interface than its own. */
    @Nullable
    Detour detourOf(Nid nid);
}

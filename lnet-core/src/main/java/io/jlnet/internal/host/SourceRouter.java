package io.jlnet.internal.host;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** Sets up source routing for a node's tcp interfaces. Only a stand-alone node has one. */
public interface SourceRouter {
    /** Makes packets from the address leave by its own interface. Calling it again restores lost routes. */
    void route(SharedSubnet rail) throws IOException;

    /**
     * Undoes {@link #route} for every address on which no node has a tcp NID any more, whichever node routed it. The
     * caller names its own, since a node with a port holds no lock that would show them.
     */
    void removeUnused(List<InetAddress> own) throws IOException;
}

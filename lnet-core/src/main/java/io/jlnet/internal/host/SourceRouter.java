package io.jlnet.internal.host;

import java.io.IOException;

/** Changes the host's routing for a node's tcp interfaces. Only a node that is a process of its own has one. */
public interface SourceRouter {
    /** Makes packets from the address leave by its own interface. Repeating it mends what has been lost since. */
    void route(SharedSubnet rail) throws IOException;

    /** Undoes {@link #route} for every address on which no node has a tcp NID any more, whichever node routed it. */
    void removeUnused() throws IOException;
}

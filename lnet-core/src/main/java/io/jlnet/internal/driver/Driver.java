package io.jlnet.internal.driver;

import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import org.jspecify.annotations.Nullable;

/** One node's driver for one type of net. */
public interface Driver {
    /** Returns what the loop is to poll from before the first link starts until after the last has closed. */
    @Nullable
    Poller poller();

    /** Takes the port and all else that can fail, or else leaves nothing behind. Off the loop; may block. */
    Link open(LinkSettings settings, LinkHost host) throws LnetException;

    /** Ends the driver's threads and descriptors, after its last link is disposed. Off the loop; may block. */
    void close();
}

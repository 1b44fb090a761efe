package io.jlnet.internal.driver;

import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import org.jspecify.annotations.Nullable;

/** One node's driver for one type of net. */
public interface Driver {
    /** Returns the poller, if any. The loop polls it from before the first link starts until the last has closed. */
    @Nullable
    Poller poller();

    /** Binds the port and does all else that can fail. A failure leaves nothing open. Off the loop; may block. */
    Link open(LinkSettings settings, LinkHost host) throws LnetException;

    /** Ends the driver's threads and descriptors, after its last link is disposed. Off the loop; may block. */
    void close();
}

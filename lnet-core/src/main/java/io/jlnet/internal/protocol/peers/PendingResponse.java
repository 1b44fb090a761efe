package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.collections.Linked;

/** What waits on a path for a response. */
public abstract class PendingResponse extends Linked<PendingResponse> {
    /** No answer can come to what has been sent. */
    public abstract void onPathLost(Fault why);
}

package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.collections.Linked;

/** An operation that waits on a path for its ACK or REPLY. */
public abstract class PendingResponse extends Linked<PendingResponse> {
    /** No response can arrive for what has already been sent. */
    public abstract void onPathLost(Fault why);
}

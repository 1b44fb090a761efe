package io.jlnet.internal.peers;

import io.jlnet.internal.collect.Linked;
import io.jlnet.internal.driver.Fault;

/** What waits on a path for a response. */
public abstract class Awaiter extends Linked<Awaiter> {
    /** No answer can come to what has been sent. */
    public abstract void onPathLost(Fault why);
}

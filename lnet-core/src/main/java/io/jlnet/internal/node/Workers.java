package io.jlnet.internal.node;

import java.util.concurrent.Executor;

/** A node's own threads for what must not run on its loop. There are none while nothing needs them. */
interface Workers extends Executor {
    long CLOSE_TIMEOUT_MILLIS = 500;

    /** Runs what is queued, and waits a little for the threads; one that an application holds up ends later. */
    void close();
}

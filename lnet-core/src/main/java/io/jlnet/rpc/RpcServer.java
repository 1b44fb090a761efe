package io.jlnet.rpc;

import java.time.Duration;

/** A running {@link Service}. */
public interface RpcServer extends AutoCloseable {
    /**
     * Answers new calls "busy", lets running ones finish for up to the given time, fails the rest and stops. Blocks.
     * Closing again does nothing.
     */
    void close(Duration drainTime);

    /** As {@link #close(Duration)}, with 2 seconds. */
    @Override
    void close();
}

package io.jlnet.rpc;

import java.time.Duration;

/** A running {@link Service}. */
public interface RpcServer extends AutoCloseable {
    /**
     * Fails new and waiting calls with {@code CLOSING}, lets running ones finish for up to the given time, and fails the
     * rest. Then it tells its clients which calls it has run, which takes at most another second. Blocks. Closing again
     * does nothing.
     */
    void close(Duration drainTime);

    /** As {@link #close(Duration)}, with 2 seconds. */
    @Override
    void close();
}

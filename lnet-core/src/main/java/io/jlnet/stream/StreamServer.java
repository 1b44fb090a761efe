package io.jlnet.stream;

import java.util.concurrent.CompletableFuture;

/** A port that takes streams. Up to 1,024 wait to be accepted; further peers keep trying. Thread-safe. */
public interface StreamServer extends AutoCloseable {
    /** Returns the port. */
    int port();

    /**
     * Gives the next stream, which the caller must close. The future is already complete if one was waiting. It fails
     * when this server or its node closes. Ending it early loses no stream.
     */
    CompletableFuture<Stream> accept();

    /** Frees the port at once, and resets the streams that nobody has accepted. Does not block. */
    @Override
    void close();
}

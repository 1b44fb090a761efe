package io.jlnet.stream;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One node's streams. It has ports of its own, which are not the host's, and ends with the node. Thread-safe. */
public interface StreamEndpoint {
    /**
     * Listens on a port, on all the node's NIDs, until the result is closed. Does not block.
     *
     * @param port 1 to 65535, or 0 for a free one
     * @throws LnetException if the port is in use, or the node is closed
     */
    StreamServer listen(int port) throws LnetException;

    /**
     * Opens a stream to a port of a peer. The future fails with an {@link LnetException}: at once if the peer cannot be
     * dialled or has no listener on that port, and otherwise at the time-out. Ending it early gives the attempt up.
     */
    CompletableFuture<Stream> connect(Nid peer, int port, Duration timeout);
}

package io.jlnet;

import io.jlnet.lnet.Node;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamOptions;

/** Starts streams on a node. They use its portal 60, and end with it. */
public final class Streams {
    private Streams() {}

    /**
     * Returns the node's one endpoint. The first call starts it, with the default options.
     *
     * @throws IllegalStateException if the node is closed
     */
    public static StreamEndpoint of(Node node) {
        return start(node, StreamOptions.defaults());
    }

    /**
     * Starts the node's endpoint with other options than the default ones.
     *
     * @throws IllegalStateException if it has been started, or the node is closed
     */
    public static StreamEndpoint start(Node node, StreamOptions options) {
        throw new UnsupportedOperationException("streams are not built yet");
    }
}

package io.jlnet;

import io.jlnet.internal.node.DefaultManagedNode;
import io.jlnet.internal.runtime.jvm.Preload;
import io.jlnet.internal.stream.Endpoint;
import io.jlnet.lnet.Node;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamOptions;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Starts streams on a node. They use its portal 60, and end with it. */
public final class Streams {
    private static final String CLASSES = """
            internal.stream.Block internal.stream.BlockingChannel internal.stream.Connection internal.stream.Inbox
            internal.stream.Outbox internal.stream.Peer internal.stream.Piece internal.stream.Port
            internal.stream.Receiver internal.stream.Segment internal.stream.Sender internal.stream.UserStream
            internal.stream.RetryTimer internal.stream.PullTimer internal.stream.Dial internal.stream.PullWindow
            """;

    private static final Map<Node, StreamEndpoint> STARTED = new ConcurrentHashMap<>();

    private Streams() {}

    /**
     * Returns the node's one endpoint. The first call starts it, with the default options.
     *
     * @throws IllegalStateException if the node is closed
     */
    public static StreamEndpoint of(Node node) {
        return STARTED.computeIfAbsent(node, absent -> open(node, StreamOptions.defaults()));
    }

    /**
     * Starts the node's endpoint with other options than the default ones.
     *
     * @throws IllegalStateException if it has been started, or the node is closed
     */
    public static StreamEndpoint start(Node node, StreamOptions options) {
        return STARTED.compute(node, (same, started) -> {
            if (started != null) {
                throw new IllegalStateException("this node's streams have been started already");
            }
            return open(node, options);
        });
    }

    private static StreamEndpoint open(Node node, StreamOptions options) {
        Preload.initialize(CLASSES);
        Endpoint endpoint = Endpoint.start(node, options, new SecureRandom(), () -> STARTED.remove(node));
        if (node instanceof DefaultManagedNode managed) {
            managed.onStreamsStarted(endpoint::isDrained);
        }
        return endpoint;
    }
}

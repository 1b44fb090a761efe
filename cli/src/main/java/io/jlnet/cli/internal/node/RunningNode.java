package io.jlnet.cli.internal.node;

import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node at a control socket, if there is one. */
public record RunningNode(Path socket) {
    /** How long a node may take over a command that waits for nothing. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The options that are for a node that lives for one call. */
    public static final List<String> PORTS = List.of("accept-port", "service-port");

    /** Returns null if there is none. */
    public @Nullable Reply call(Request request) throws IOException {
        return ControlClient.call(socket, request, PATIENCE);
    }

    public boolean isThere() throws IOException {
        return call(new Request("list_nids", Map.of())) != null;
    }

    /** Returns unless a command names ports to dial although a node is running. */
    public void refusePorts(Request request) throws IOException {
        if (!Collections.disjoint(PORTS, request.arguments().keySet()) && isThere()) {
            throw new IllegalArgumentException(
                    "a node is running, and dials its own ports; leave out --accept-port and --service-port");
        }
    }
}

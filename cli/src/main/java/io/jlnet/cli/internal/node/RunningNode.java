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
    /** The time-out for a command that does not wait for the network. */
    public static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** The port options of a one-call node. */
    public static final List<String> PORT_OPTIONS = List.of("accept-port", "service-port");

    /** Returns null if there is none. */
    public @Nullable Reply call(Request request) throws IOException {
        return ControlClient.call(socket, request, TIMEOUT);
    }

    public boolean isRunning() throws IOException {
        return call(new Request("list_nids", Map.of())) != null;
    }

    /** Throws if a command names ports to dial although a node is running. */
    public void rejectPortOptions(Request request) throws IOException {
        if (!Collections.disjoint(PORT_OPTIONS, request.arguments().keySet()) && isRunning()) {
            throw new IllegalArgumentException(
                    "a node is running, and dials its own ports; leave out --accept-port and --service-port");
        }
    }
}

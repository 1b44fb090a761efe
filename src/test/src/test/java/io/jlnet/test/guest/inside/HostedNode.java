package io.jlnet.test.guest.inside;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.control.Commands;
import io.jlnet.internal.control.ControlServer;
import io.jlnet.internal.control.NodeOwner;
import io.jlnet.internal.control.Request;
import io.jlnet.internal.control.SocketFiles;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.io.IOException;

/** A node that jlnetctl manages like a stand-alone one, and that the agent also drives through the API. */
final class HostedNode implements NodeOwner {
    final Node node;
    private final ControlServer server;
    private volatile boolean unconfigured;

    HostedNode() throws IOException {
        node = new NodeBuilder().start();
        server = ControlServer.open(new Commands((ManagedNode) node, this), SocketFiles.defaultSocket());
    }

    @Override
    public void configure(Request request) throws LnetException {
        APPLICATION.configure(request);
    }

    @Override
    public void unconfigure() {
        unconfigured = true;
        node.close();
    }

    /** Fails if the node has met a broken protocol or an exception on its loop. */
    void close() {
        Counters counters = unconfigured ? null : node.counters();
        node.close();
        server.close();
        if (counters != null && counters.protocolErrors() + counters.exceptions() > 0) {
            throw new IllegalStateException(
                    counters.protocolErrors() + " protocol errors and " + counters.exceptions() + " exceptions");
        }
    }
}

package io.jlnet.test.guest.inside;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.Commands;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.internal.ops.control.NodeOwner;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.io.IOException;

/** A node that jlnetctl manages like a stand-alone one, and that the agent also drives through the API. */
final class HostedNode implements NodeOwner {
    final Node node;
    private final Commands commands;
    private final ControlServer server;
    private Runnable stopCorrupting = () -> {};
    private volatile boolean unconfigured;

    HostedNode(NodeBuilder builder) throws IOException {
        node = builder.start();
        commands = new Commands((ManagedNode) node, this);
        server = ControlServer.open(commands, SocketFiles.defaultSocket());
    }

    void corruptReads() {
        stopCorrupting = CorruptingServer.start(node);
    }

    @Override
    public void configure(Request request) throws LnetException {
        APPLICATION.configure(request);
    }

    @Override
    public void unconfigure() {
        unconfigured = true;
        commands.close();
        node.close();
    }

    /** Fails if the node has met a broken protocol or an exception on its loop. */
    void close() {
        Counters counters = unconfigured ? null : node.counters();
        stopCorrupting.run();
        commands.close();
        node.close();
        server.close();
        if (counters != null) {
            requireNoFault(counters);
        }
    }

    static void requireNoFault(Counters counters) {
        if (counters.protocolErrors() + counters.exceptions() > 0) {
            throw new IllegalStateException(
                    counters.protocolErrors() + " protocol errors and " + counters.exceptions() + " exceptions");
        }
    }
}

package io.jlnet.internal.ops.control;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Reason;
import org.jspecify.annotations.Nullable;

/** An embedded node's commands, which are loaded at the first use, since most nodes never get one. Thread-safe. */
final class LazyCommands implements ControlServer.Handler {
    private final ManagedNode node;
    private @Nullable Commands commands;
    private boolean closed;

    LazyCommands(ManagedNode node) {
        this.node = node;
    }

    @Override
    public Reply execute(Request request) {
        Commands loaded = load();
        return loaded == null
                ? Reply.failed(Problem.of(Reason.SHUT_DOWN, "the node is closing"))
                : loaded.execute(request);
    }

    private synchronized @Nullable Commands load() {
        if (commands == null && !closed) {
            commands = new Commands(node, NodeOwner.APPLICATION);
        }
        return commands;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (commands != null) {
            commands.close();
        }
    }
}

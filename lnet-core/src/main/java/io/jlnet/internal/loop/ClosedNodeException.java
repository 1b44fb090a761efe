package io.jlnet.internal.loop;

/** Something was started on a node that is closed. */
public final class ClosedNodeException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public ClosedNodeException() {
        super("the node is closed");
    }
}

package io.jlnet.internal.runtime.loop;

/** Something was started on a node, or a client, that is closed. */
public final class ClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public ClosedException(String what) {
        super(what + " is closed");
    }
}

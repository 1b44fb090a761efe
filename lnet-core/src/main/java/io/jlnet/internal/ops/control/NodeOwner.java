package io.jlnet.internal.ops.control;

import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** The program that started a node. It handles {@code lnet configure} and {@code lnet unconfigure}. */
public interface NodeOwner {
    /** An application that embeds the node, and refuses both commands. */
    NodeOwner APPLICATION = new NodeOwner() {
        @Override
        public void configure(Request request) throws LnetException {
            if (!request.arguments().isEmpty()) {
                throw new LnetException(Reason.NOT_ALLOWED, "this node is part of an application, which sets it up");
            }
        }

        @Override
        public void unconfigure() throws LnetException {
            throw new LnetException(Reason.NOT_ALLOWED, "this node is part of an application, and ends with it");
        }
    };

    /** Throws unless the node already has the requested settings. */
    void configure(Request request) throws LnetException;

    /** Called after a command has read files, which may have changed the ports or access settings. */
    default void onConfigLoaded() throws LnetException {}

    /** Closes the node and removes its socket. The process ends after the reply. */
    void unconfigure() throws LnetException;
}

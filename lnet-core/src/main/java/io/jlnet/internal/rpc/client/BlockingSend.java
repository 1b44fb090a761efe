package io.jlnet.internal.rpc.client;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;

/**
 * Waits for one send, holding no monitor. While it waits, the loop completes the send's futures itself, so that the
 * waiting thread may be the only one of the node's executor.
 */
final class BlockingSend implements Executor {
    private final Node node;
    private final Nid server;
    private volatile boolean waiting = true;

    /** Throws if this thread may not wait. */
    BlockingSend(Node node, Nid server) throws LnetException {
        if (node.loop().isCurrent()) {
            throw new IllegalStateException("call() would block the node's loop; use send()");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new LnetException(Reason.CANCELLED, Stage.QUEUE, server, "the thread was interrupted");
        }
        this.node = node;
        this.server = server;
    }

    @Override
    public void execute(Runnable completion) {
        if (waiting) {
            completion.run();
        } else {
            node.executor().execute(completion);
        }
    }

    /** With {@code hasBulk}, it also waits for the release after a failure. */
    ByteBuffer await(CallFuture future, Runnable cancel, boolean hasBulk) throws LnetException {
        boolean interrupted = false;
        try {
            try {
                return future.outcome.get();
            } catch (InterruptedException e) {
                interrupted = true;
                // The outcome follows at once, and says whether the call may have run.
                cancel.run();
                return future.outcome.join();
            }
        } catch (ExecutionException | CompletionException e) {
            if (hasBulk) {
                future.released.join();
            }
            throw withThisStack(e.getCause() == null ? e : e.getCause());
        } finally {
            waiting = false;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A copy, since interceptors and a failed node's other calls may hold the original. */
    private LnetException withThisStack(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof ServiceException error) {
            return new ServiceException(error.code(), message, server, error.stage());
        }
        LnetException copy = thrown instanceof LnetException known && known.stage() != Stage.SETUP
                ? new LnetException(known.reason(), known.stage(), server, message, known.diagnosis())
                // The node has failed, and cannot tell how far the call came.
                : new LnetException(
                        thrown instanceof LnetException known ? known.reason() : Reason.SHUT_DOWN,
                        Stage.RESPONSE,
                        server,
                        message);
        copy.initCause(thrown instanceof LnetException ? thrown.getCause() : thrown);
        return copy;
    }
}

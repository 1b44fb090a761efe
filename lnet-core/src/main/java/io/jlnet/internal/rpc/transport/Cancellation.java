package io.jlnet.internal.rpc.transport;

import io.jlnet.lnet.Node;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request's deadline, and who is told if it ends unanswered. Thread-safe. */
public final class Cancellation {
    /** A request that calls can be made on behalf of. */
    public interface Source {
        Cancellation cancellation();
    }

    /** As the loop counts time. */
    public final long deadline;

    private final Node node;
    private volatile boolean cancelled;
    private @Nullable Set<Runnable> listeners;
    private @Nullable CompletableFuture<Void> future;

    public Cancellation(Node node, long deadline) {
        this.node = node;
        this.deadline = deadline;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public synchronized CompletableFuture<Void> future() {
        if (future == null) {
            CompletableFuture<Void> made = node.loop().newFuture();
            future = made;
            if (!add(() -> node.executor().execute(() -> made.complete(null)))) {
                made.complete(null);
            }
        }
        return future;
    }

    /** Adds a listener, which will run on the server's loop. Returns false if it is too late for that. */
    public synchronized boolean add(Runnable listener) {
        if (cancelled) {
            return false;
        }
        if (listeners == null) {
            listeners = new LinkedHashSet<>();
        }
        listeners.add(listener);
        return true;
    }

    public synchronized void remove(Runnable listener) {
        if (listeners != null) {
            listeners.remove(listener);
        }
    }

    /** Sets the flag, ends the call, and only then tells the listeners, which may run a handler's code. */
    public void cancel(Runnable endCall) {
        List<Runnable> told;
        synchronized (this) {
            cancelled = true;
            told = listeners == null ? List.of() : List.copyOf(listeners);
            listeners = null;
        }
        endCall.run();
        told.forEach(Runnable::run);
    }
}

package io.jlnet.internal.reuse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The future form of one use, for a listener of the callback form to feed. A success waits for the release. */
public abstract class UseFutures<T> {
    public final CompletableFuture<T> outcome;
    public final CompletableFuture<Void> released;

    private final Executor executor;
    private @Nullable T result;
    private volatile boolean decided;

    protected UseFutures(CompletableFuture<T> outcome, Executor executor) {
        this.outcome = outcome;
        this.released = outcome.newIncompleteFuture();
        this.executor = executor;
    }

    /** Runs an action if someone else completes the future, as a cancel or {@code orTimeout} does. */
    public final void onEarlyEnd(Runnable action) {
        var unused = outcome.whenComplete((value, failure) -> {
            if (!decided) {
                action.run();
            }
        });
    }

    /** For a use that never began. */
    public final void refuse(Exception why) {
        fail(why);
        release();
    }

    protected final void succeed(T value) {
        decided = true;
        result = value;
    }

    protected final void fail(Exception why) {
        decided = true;
        executor.execute(() -> outcome.completeExceptionally(why));
    }

    protected final void release() {
        executor.execute(() -> {
            released.complete(null);
            if (result != null) {
                outcome.complete(result);
            }
        });
    }
}

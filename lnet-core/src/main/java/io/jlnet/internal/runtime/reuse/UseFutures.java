package io.jlnet.internal.runtime.reuse;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Pending;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The futures of one use of a transfer or call, which its listener completes. A success is reported only at the
 * release.
 */
public abstract class UseFutures<T> extends Pending {
    public final CompletableFuture<T> outcome;
    public final CompletableFuture<Void> released;

    private final Executor executor;
    private @Nullable T result;
    private volatile boolean decided;
    private @Nullable Exception failure;

    protected UseFutures(CompletableFuture<T> outcome, Executor executor) {
        this.outcome = outcome;
        this.released = outcome.newIncompleteFuture();
        this.executor = executor;
    }

    /**
     * Runs an action if someone else completes the future, as a cancel or {@code orTimeout} does. The use has already
     * begun, so this retries when the heap is full instead of throwing.
     */
    public final void onEarlyEnd(Runnable action) {
        track(outcome);
        for (int retries = 0; ; retries++) {
            try {
                var unused = outcome.whenComplete((value, thrown) -> {
                    if (!decided) {
                        action.run();
                    }
                });
                return;
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    /** Fails and releases a use that never began. */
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
        failure = why;
        for (int retries = 0; ; retries++) {
            try {
                executor.execute(() -> outcome.completeExceptionally(why));
                return;
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    protected final void release() {
        if (result == null && failure == null) {
            // The listener has thrown, as in copying a reply.
            fail(new LnetException(
                    Reason.OUT_OF_MEMORY, Stage.RESPONSE, Nid.ANY, "there was no memory for the result"));
        }
        for (int retries = 0; ; retries++) {
            try {
                executor.execute(this::completeRelease);
                return;
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    private void completeRelease() {
        settle(outcome);
        released.complete(null);
        if (result != null) {
            outcome.complete(result);
        }
    }

    @Override
    protected final void abandon(Exception why) {
        if (result == null) {
            fail(failure != null ? failure : why);
        }
        release();
    }

    /** Makes any other future of a node fail when the node fails. */
    public static <T> CompletableFuture<T> failWithNode(CompletableFuture<T> future) {
        return Pending.watch(future);
    }
}

package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.Linked;
import java.util.concurrent.CompletableFuture;

/**
 * Futures that a node must still complete. An error in the middle of a state change can lose the operation behind
 * them, so the loop keeps them in a list of their own.
 */
public abstract class Pending extends Linked<Pending> {
    /** Under the list's lock. */
    boolean settled;

    /**
     * Completes the futures of a node that has failed and released all buffers. Those that are complete stay as they
     * are.
     */
    protected abstract void abandon(Exception why);

    /** Adds this to the list of the future's loop, unless it has been settled already. */
    protected final void track(CompletableFuture<?> future) {
        if (future instanceof LoopFuture<?> own) {
            own.loop.pending.add(this);
        }
    }

    protected final void settle(CompletableFuture<?> future) {
        if (future instanceof LoopFuture<?> own) {
            own.loop.pending.remove(this);
        }
    }

    /** Makes a loop's future fail when its node fails. */
    public static <T> CompletableFuture<T> watch(CompletableFuture<T> future) {
        Pending pending = new Pending() {
            @Override
            protected void abandon(Exception why) {
                ((LoopFuture<T>) future).fail(why);
            }
        };
        var unused = future.whenComplete((value, failure) -> pending.settle(future));
        pending.track(future);
        return future;
    }
}

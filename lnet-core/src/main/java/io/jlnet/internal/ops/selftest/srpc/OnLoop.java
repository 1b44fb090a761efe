package io.jlnet.internal.ops.selftest.srpc;

import io.jlnet.lnet.Loop;
import java.util.concurrent.CompletableFuture;

/** Runs a task from another thread on a node's loop. */
public final class OnLoop {
    private OnLoop() {}

    /** Returns one of the loop's own futures, so that waiting for it drives a node that has no thread. */
    public static CompletableFuture<Boolean> run(Loop loop, Runnable task) {
        return loop.<Boolean>newFuture()
                .completeAsync(
                        () -> {
                            task.run();
                            return true;
                        },
                        loop);
    }
}

package io.jlnet.internal.loop;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that a loop settles through an executor, and that refuses to be waited for on that loop. */
public final class LoopFuture<T> extends CompletableFuture<T> {
    private final EventLoop loop;
    private final Executor executor;

    public LoopFuture(EventLoop loop, Executor executor) {
        this.loop = loop;
        this.executor = executor;
    }

    public void succeed(@Nullable T value) {
        settle(() -> complete(value));
    }

    public void fail(Throwable failure) {
        settle(() -> completeExceptionally(failure));
    }

    private void settle(Runnable completion) {
        try {
            executor.execute(completion);
        } catch (RejectedExecutionException e) {
            // An outcome on the wrong thread is better than none.
            completion.run();
        }
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new LoopFuture<>(loop, executor);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        refuseToBlock();
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        refuseToBlock();
        return super.get(timeout, unit);
    }

    @Override
    public T join() {
        refuseToBlock();
        return super.join();
    }

    private void refuseToBlock() {
        if (!isDone()) {
            loop.requireNotCurrent("waiting for a future");
        }
    }
}

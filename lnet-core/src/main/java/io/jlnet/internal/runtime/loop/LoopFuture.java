package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A future that a loop completes through an executor. Waiting for it never stalls that loop: on the loop a wait throws,
 * and with {@code Progress.CALLER} the waiting thread steps the loop.
 */
public final class LoopFuture<T> extends CompletableFuture<T> {
    final EventLoop loop;
    private final Executor executor;

    public LoopFuture(EventLoop loop, Executor executor) {
        this.loop = loop;
        this.executor = executor;
    }

    public void succeed(@Nullable T value) {
        executor.execute(() -> complete(value));
    }

    public void fail(Throwable failure) {
        executor.execute(() -> completeExceptionally(failure));
    }

    /**
     * Retries when the heap is full. A second attempt wakes the waiters and runs the stages that the first did not
     * reach.
     */
    @Override
    public boolean complete(@Nullable T value) {
        for (int retries = 0; ; retries++) {
            try {
                return super.complete(value);
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        for (int retries = 0; ; retries++) {
            try {
                return super.completeExceptionally(failure);
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new LoopFuture<>(loop, executor);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        drive(Long.MAX_VALUE, true);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return super.get(drive(unit.toNanos(timeout), true), TimeUnit.NANOSECONDS);
    }

    @Override
    public T join() {
        drive(Long.MAX_VALUE, false);
        return super.join();
    }

    /** Returns how much of the time is left. */
    private long drive(long nanos, boolean interruptible) {
        if (isDone()) {
            return nanos;
        }
        loop.requireNotCurrent("waiting for a future");
        return loop.driveUntil(this, nanos, interruptible);
    }
}

package io.jlnet.internal.runtime.jvm;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets threads wait for a resource, first come first served. It holds no monitor, so it pins no virtual thread. */
public final class FairWait {
    /** One try to take the resource. */
    public interface Attempt<T> {
        /** Returns null if there is none now. An exception ends the wait. */
        @Nullable
        T take() throws LnetException;
    }

    private static final class Waiter {
        volatile @Nullable CompletableFuture<Void> signal;
    }

    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final Supplier<CompletableFuture<Void>> signals;

    /** Threads sleep on the supplier's futures, which may drive a loop meanwhile. */
    public FairWait(Supplier<CompletableFuture<Void>> signals) {
        this.signals = signals;
    }

    /** Tries whenever this thread is first in line and is woken. Returns null once the time is up. */
    public <T> @Nullable T await(long nanos, Attempt<T> attempt) throws LnetException {
        long start = System.nanoTime();
        Waiter waiter = new Waiter();
        waiters.add(waiter);
        try {
            while (!Thread.currentThread().isInterrupted()) {
                // Set before the attempt, so that no wake-up is lost.
                CompletableFuture<Void> signal = signals.get();
                waiter.signal = signal;
                T taken = waiters.peek() == waiter ? attempt.take() : null;
                long left = nanos - (System.nanoTime() - start);
                if (taken != null || left <= 0) {
                    return taken;
                }
                sleep(signal, left);
            }
            throw new LnetException(Reason.CANCELLED, "the wait was interrupted");
        } finally {
            waiters.remove(waiter);
            wake();
        }
    }

    private static void sleep(CompletableFuture<Void> signal, long nanos) {
        try {
            signal.get(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller looks at the clock.
        }
    }

    /** Makes the first in line try again. From any thread, and never blocks. */
    public void wake() {
        Waiter first = waiters.peek();
        CompletableFuture<Void> signal = first == null ? null : first.signal;
        if (signal != null) {
            signal.complete(null);
        }
    }

    public int size() {
        return waiters.size();
    }
}

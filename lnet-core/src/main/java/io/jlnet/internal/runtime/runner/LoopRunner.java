package io.jlnet.internal.runtime.runner;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.loop.LoopLoad;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.Progress;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drives a loop on the real clock, on a thread of its own or the caller's, and lets other threads wait for it. */
public final class LoopRunner {
    private static final boolean HAS_OTHER_CPUS = Runtime.getRuntime().availableProcessors() > 1;

    private static final int SPINS_PER_FULL_POLL = 16;

    /** How long a thread that waits for a future goes without looking at it, while another thread drives. */
    private static final long RECHECK_NANOS = 1_000_000;

    /** How long the loop of a failed node runs on, for it to be closed in order. */
    private static final long CLOSING_NANOS = 5_000_000_000L;

    private static final long CLOSING_SLEEP_NANOS = 100_000_000;

    /** Closes a node after {@link EventLoop#fail}. */
    public interface FailureHandler {
        /** On the loop, before any more work. If this throws, the loop ends. */
        void onFailure();

        /** The loop of a failed node has ended by itself. Off the loop, on the thread that drove it last. */
        void afterCrash();
    }

    private final EventLoop loop;
    private final Spinning spinning = new Spinning(System.nanoTime());
    private final LoopLoad.Recorder load = new LoopLoad.Recorder();
    private final Sleeper sleeper;
    /** Null if callers drive the loop. */
    private final @Nullable Thread thread;

    private final Set<Runnable> onEnd = ConcurrentHashMap.newKeySet();
    /** Held by whichever caller drives the loop. */
    private final ReentrantLock driverLock = new ReentrantLock(true);

    private final Progress progress;
    private volatile boolean stopping;
    private volatile boolean ended;
    private volatile boolean crashed;
    private int spins;
    private @Nullable FailureHandler handler;
    private long closingNanos;
    private long lastStep;

    public LoopRunner(Progress progress, NodeThreads threads) {
        this.loop = new EventLoop(System.nanoTime(), new SecretRandom(), threads);
        this.sleeper = new Sleeper(loop);
        this.thread = progress == Progress.CALLER ? null : threads.forNode("jlnet-loop", this::run);
        this.progress = progress;
        if (progress == Progress.CALLER) {
            loop.driveWith(this::driveUntil);
        }
    }

    public EventLoop loop() {
        return loop;
    }

    public void start(FailureHandler failures) {
        handler = failures;
        loop.onFailure(failures::onFailure);
        if (thread != null) {
            thread.start();
        }
    }

    /** On the loop. */
    public void addPoller(Poller poller) {
        sleeper.add(poller);
    }

    /** On the loop. No thread uses the poller once this returns. */
    public void removePoller(Poller poller) {
        sleeper.remove(poller);
    }

    private void run() {
        try {
            long now = System.nanoTime();
            while (!stopping) {
                // A listener's stray interrupt would turn every sleep into a spin.
                Thread.interrupted();
                now = runOnce(now);
            }
        } catch (RuntimeException | Error e) {
            loop.fail(e);
        }
        end();
        afterEnd();
    }

    private void end() {
        crashed = loop.hasFailed();
        ended = true;
        while (true) {
            try {
                onEnd.forEach(Runnable::run);
                return;
            } catch (OutOfMemoryError e) {
                // Retried, since nothing else would wake the waiting threads.
                HeapReserve.pause(CLOSING_SLEEP_NANOS);
            }
        }
    }

    private void afterEnd() {
        if (crashed && handler != null) {
            handler.afterCrash();
        }
    }

    private int step(long now, boolean recentOnly) {
        if (loop.hasFailed()) {
            // A wait for the heap does not count.
            closingNanos += closingNanos == 0 ? 1 : Math.min(now - lastStep, 2 * CLOSING_SLEEP_NANOS);
            lastStep = now;
            if (closingNanos > CLOSING_NANOS) {
                stopping = true;
            }
        }
        load.onStepStart(now);
        try {
            int done = loop.step(now, recentOnly);
            return done == 0 && load.wasReported(now) ? 1 : done;
        } finally {
            load.onStepEnd();
        }
    }

    /** Returns the time of the next step. */
    private long runOnce(long now) {
        if (step(now, spins % SPINS_PER_FULL_POLL != 0) == 0) {
            idle(now);
            return System.nanoTime();
        }
        spins = 0;
        spinning.onWork(now);
        return countStep(now);
    }

    private long countStep(long start) {
        long end = System.nanoTime();
        load.count(end - start);
        return end;
    }

    /** Steps for a caller, and returns whether there was work. */
    private boolean stepNow() {
        long start = System.nanoTime();
        boolean worked = step(start, false) > 0;
        if (worked) {
            countStep(start);
        }
        return worked;
    }

    /** Never waits for the loop. */
    public LoopLoad load() {
        return load.read(System.nanoTime());
    }

    @SuppressWarnings("ThreadPriorityCheck") // The yield only shortens a wait.
    private void idle(long now) {
        if (progress == Progress.BUSY_POLLING) {
            spins++;
            Thread.onSpinWait();
        } else if (HAS_OTHER_CPUS && (spins > 0 || !sleeper.isInBulk()) && spinning.onIdle(now)) {
            spins++;
            if (spinning.yields(now - loop.lastHandOver())) {
                Thread.yield();
            }
        } else {
            spins = 0;
            sleep(Long.MAX_VALUE);
        }
    }

    private void sleep(long mostNanos) {
        try {
            if (!stopping) {
                sleeper.sleep(loop.hasFailed() ? Math.min(mostNanos, CLOSING_SLEEP_NANOS) : mostNanos);
            }
        } catch (RuntimeException | Error e) {
            loop.report(e);
        }
    }

    /** See {@link Loop#poll}. */
    public boolean poll(long waitNanos) {
        if (progress != Progress.CALLER) {
            throw new IllegalStateException("this node has a thread of its own; build it with Progress.CALLER");
        }
        loop.requireNotCurrent("poll");
        if (ended) {
            throw new ClosedException("the node");
        }
        return tryPoll(Thread.currentThread().isInterrupted() ? 0 : waitNanos);
    }

    /** Returns how much of the time is left. */
    private long driveUntil(CompletableFuture<?> future, long nanos, boolean interruptible) {
        var unused = future.whenComplete((value, failure) -> loop.execute(() -> {}));
        long start = System.nanoTime();
        try {
            // A fork-join pool must know that its thread blocks, since it may need another to complete this future.
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean isReleasable() {
                    return future.isDone()
                            || ended
                            || System.nanoTime() - start >= nanos
                            || (interruptible && Thread.currentThread().isInterrupted());
                }

                @Override
                public boolean block() {
                    while (!isReleasable()) {
                        tryPoll(Math.min(nanos - (System.nanoTime() - start), RECHECK_NANOS));
                    }
                    return true;
                }
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return nanos - (System.nanoTime() - start);
    }

    private boolean tryPoll(long waitNanos) {
        // An interrupted thread could not sleep, so a wait that ignores interrupts would spin.
        boolean interrupted = Thread.interrupted();
        long start = waitNanos > 0 ? System.nanoTime() : 0;
        try {
            if (!HeapReserve.hasRoom() && !HeapReserve.isExhausted()) {
                // The caller may be the one who is to free the heap.
                HeapReserve.pause(Math.min(waitNanos, CLOSING_SLEEP_NANOS));
                return false;
            }
            if (!driverLock.tryLock(waitNanos, TimeUnit.NANOSECONDS)) {
                return false;
            }
            boolean wasRunning = !ended;
            try {
                return wasRunning && pollLocked(waitNanos > 0 ? waitNanos - (System.nanoTime() - start) : 0);
            } finally {
                boolean hasEnded = wasRunning && ended;
                driverLock.unlock();
                if (hasEnded) {
                    afterEnd();
                }
            }
        } catch (InterruptedException e) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean pollLocked(long waitNanos) {
        boolean worked = false;
        try {
            worked = stepNow();
            if (!worked && waitNanos > 0) {
                sleep(waitNanos);
                worked = !Thread.currentThread().isInterrupted() && stepNow();
            }
            // The caller may not poll again.
            if (loop.hasFailed()) {
                step(System.nanoTime(), false);
            }
        } catch (RuntimeException | Error e) {
            loop.fail(e);
            stopping = true;
        }
        if (stopping) {
            end();
        }
        return worked;
    }

    /** Runs an action on the loop and returns its result. */
    public <T> T call(Supplier<T> action) {
        return loop.isCurrent() ? action.get() : this.<T>await(result -> result.complete(action.get()));
    }

    public void run(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    /** Starts something on the loop, and waits until it completes the future that it is given. */
    public <T> T await(Consumer<CompletableFuture<T>> action) {
        loop.requireNotCurrent("this call");
        CompletableFuture<T> result = new LoopFuture<>(loop, Runnable::run);
        Runnable giveUp = () -> result.completeExceptionally(new ClosedException("the node"));
        onEnd.add(giveUp);
        try {
            if (ended) {
                throw new ClosedException("the node");
            }
            loop.execute(() -> {
                // A caller that works in batches may hand over the next before this step has polled the drivers.
                loop.yieldInbox();
                try {
                    action.accept(result);
                } catch (RuntimeException e) {
                    result.completeExceptionally(e);
                } catch (Error e) {
                    loop.fail(e);
                    result.completeExceptionally(e);
                }
            });
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            onEnd.remove(giveUp);
        }
    }

    /** Ends the loop, after what has been handed to it so far. */
    public void stop() {
        run(() -> stopping = true);
        awaitEnd();
    }

    /** Ends the loop of a failed node after its present step, and leaves no thread in a poller. */
    public void halt() {
        stopping = true;
        if (progress == Progress.CALLER) {
            driverLock.lock();
            try {
                end();
            } finally {
                driverLock.unlock();
            }
        }
        awaitEnd();
        sleeper.clear();
    }

    private void awaitEnd() {
        // The thread of a failed node may go on to close it, and then waits for the caller.
        while (progress != Progress.CALLER && !ended) {
            HeapReserve.pause(RECHECK_NANOS);
        }
        if (!crashed && thread != null) {
            Threads.join(thread);
        }
    }
}

package io.jlnet.internal.runner;

import io.jlnet.internal.loop.ClosedException;
import io.jlnet.internal.loop.EventLoop;
import io.jlnet.internal.loop.LoopFuture;
import io.jlnet.internal.loop.Poller;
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

/** Drives a loop on the real clock, on a thread of its own or the caller's, and lets other threads wait for it. */
public final class LoopRunner {
    private static final boolean HAS_OTHER_CPUS = Runtime.getRuntime().availableProcessors() > 1;

    private static final int SPINS_PER_FULL_POLL = 16;

    /** How long a thread that waits for a future goes without looking at it, while another thread drives. */
    private static final long TURN_NANOS = 1_000_000;

    private final EventLoop loop = new EventLoop(System.nanoTime(), new SecretRandom());
    private final Spinning spinning = new Spinning();
    private final Sleeper sleeper = new Sleeper(loop);
    private final Thread thread = new Thread(this::run, "jlnet-loop");
    private final Set<Runnable> onEnd = ConcurrentHashMap.newKeySet();
    /** Held by whichever caller drives the loop. */
    private final ReentrantLock turns = new ReentrantLock(true);

    private final Progress progress;
    private volatile boolean stopping;
    private volatile boolean ended;
    private int spins;

    public LoopRunner(Progress progress) {
        this.progress = progress;
        if (progress == Progress.CALLER) {
            loop.driveWith(this::driveUntil);
        }
    }

    public EventLoop loop() {
        return loop;
    }

    public void start() {
        if (progress != Progress.CALLER) {
            thread.setDaemon(true);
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
            while (!stopping) {
                // A listener's stray interrupt would turn every sleep into a spin.
                Thread.interrupted();
                turn();
            }
        } finally {
            end();
        }
    }

    private void end() {
        ended = true;
        onEnd.forEach(Runnable::run);
    }

    private void turn() {
        long now = System.nanoTime();
        if (loop.step(now, spins % SPINS_PER_FULL_POLL != 0) > 0) {
            spins = 0;
            spinning.onWork();
        } else if (progress == Progress.BUSY_POLLING || (HAS_OTHER_CPUS && spinning.onIdle(now))) {
            spins++;
            Thread.onSpinWait();
        } else {
            spins = 0;
            sleep(Long.MAX_VALUE);
        }
    }

    private void sleep(long mostNanos) {
        try {
            sleeper.sleep(mostNanos);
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
            // A fork-join pool must hear that its thread is taken, since it may need one to complete this very future.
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
                        tryPoll(Math.min(nanos - (System.nanoTime() - start), TURN_NANOS));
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
        long start = System.nanoTime();
        try {
            if (!turns.tryLock(waitNanos, TimeUnit.NANOSECONDS)) {
                return false;
            }
            try {
                return takeTurn(waitNanos - (System.nanoTime() - start));
            } finally {
                turns.unlock();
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

    private boolean takeTurn(long waitNanos) {
        if (ended) {
            return false;
        }
        boolean worked = loop.step(System.nanoTime()) > 0;
        if (!worked && waitNanos > 0) {
            sleep(waitNanos);
            worked = !Thread.currentThread().isInterrupted() && loop.step(System.nanoTime()) > 0;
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
                try {
                    action.accept(result);
                } catch (RuntimeException | Error e) {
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
        Threads.join(thread);
    }
}

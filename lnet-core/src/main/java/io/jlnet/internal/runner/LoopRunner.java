package io.jlnet.internal.runner;

import io.jlnet.internal.loop.ClosedNodeException;
import io.jlnet.internal.loop.EventLoop;
import io.jlnet.internal.loop.Poller;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Drives a loop on the real clock, on a thread of its own, and lets other threads wait for it. */
public final class LoopRunner {
    /** About one round trip. With one CPU, spinning only keeps the answer from being made. */
    private static final long SPIN_NANOS = Runtime.getRuntime().availableProcessors() > 1 ? 30_000 : 0;

    private final EventLoop loop = new EventLoop(System.nanoTime(), new SplittableRandom());
    private final Sleeper sleeper = new Sleeper(loop);
    private final Thread thread = new Thread(this::run, "jlnet-loop");
    private final Set<Runnable> onEnd = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;
    private volatile boolean ended;
    private long lastWork;

    public EventLoop loop() {
        return loop;
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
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
                // A listener's stray interrupt would turn every sleep into a spin, and close the sockets.
                Thread.interrupted();
                turn();
            }
        } finally {
            ended = true;
            onEnd.forEach(Runnable::run);
        }
    }

    private void turn() {
        long now = System.nanoTime();
        if (loop.step(now) > 0) {
            lastWork = now;
        } else if (now - lastWork < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            try {
                sleeper.sleep(Long.MAX_VALUE);
            } catch (RuntimeException e) {
                loop.report(e);
            }
        }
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
        CompletableFuture<T> result = new CompletableFuture<>();
        Runnable giveUp = () -> result.completeExceptionally(new ClosedNodeException());
        onEnd.add(giveUp);
        try {
            if (ended) {
                throw new ClosedNodeException();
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

    /** Ends the thread, after what has been handed to the loop so far. */
    public void stop() {
        loop.execute(() -> stopping = true);
        Threads.join(thread);
    }
}

package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.loop.Admission;
import io.jlnet.internal.loop.EventLoop;
import io.jlnet.internal.loop.LoopFuture;
import io.jlnet.internal.loop.Timeouts;
import io.jlnet.internal.loop.Timer;
import io.jlnet.internal.runner.LoopRunner;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** A node's loop as applications see it: the same, with a check on each call. */
final class PublicLoop implements Loop {
    private final LoopRunner runner;
    private final EventLoop loop;
    private final Admission admission;
    private final Executor executor;
    private final Runnable leave;

    PublicLoop(LoopRunner runner, Admission admission, Executor executor) {
        this.runner = runner;
        this.loop = runner.loop();
        this.admission = admission;
        this.executor = executor;
        this.leave = admission::leave;
    }

    @Override
    public void execute(Runnable task) {
        requireNonNull(task);
        // Counted until it has run, so that closing waits for it.
        if (!admission.tryEnter()) {
            throw new RejectedExecutionException("too many tasks wait for the node's loop");
        }
        loop.execute(task);
        loop.execute(leave);
    }

    @Override
    public boolean isCurrent() {
        return loop.isCurrent();
    }

    @Override
    public long nanoTime() {
        requireCurrent();
        return loop.now();
    }

    @Override
    public Alarm newAlarm(Runnable task) {
        Timer timer = new Timer(requireNonNull(task));
        return new Alarm() {
            @Override
            public void set(long delayNanos) {
                requireCurrent();
                loop.schedule(timer, Math.max(0, Math.min(delayNanos, Timeouts.LONGEST_NANOS)));
            }

            @Override
            public void cancel() {
                requireCurrent();
                loop.cancel(timer);
            }
        };
    }

    @Override
    public <T> CompletableFuture<T> newFuture() {
        return new LoopFuture<>(loop, executor);
    }

    @Override
    public boolean poll(Duration longestWait) {
        return runner.poll(longestWait.isZero() ? 0 : Timeouts.toNanos(longestWait));
    }

    private void requireCurrent() {
        if (!loop.isCurrent()) {
            throw new IllegalStateException("this is for the node's loop only; get there with Loop.execute");
        }
    }
}

package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.loop.Admission;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongPredicate;

/** A node's loop as applications see it. It checks each call, and passes it on. */
public final class PublicLoop implements Loop {
    private final LongPredicate poll;
    private final EventLoop loop;
    private final Admission admission;
    private final Executor executor;
    private final Runnable leave;

    /** The predicate implements {@link #poll}, with the wait in nanoseconds. */
    public PublicLoop(EventLoop loop, LongPredicate poll, Admission admission, Executor executor) {
        this.poll = poll;
        this.loop = loop;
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
        return poll.test(longestWait.isZero() ? 0 : Timeouts.toNanos(longestWait));
    }

    private void requireCurrent() {
        if (!loop.isCurrent()) {
            throw new IllegalStateException("this is for the node's loop only; get there with Loop.execute");
        }
    }
}

package io.jlnet.internal.loop;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.log.Escaping;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The owner of a node's protocol state. It has no thread and no clock: whoever drives it calls {@link #step}. */
public final class EventLoop implements Scheduler {
    private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);
    private static final int BUDGET = 1024;
    private static final long LONGEST_SLEEP = TimeUnit.HOURS.toNanos(1);
    /** A step this much later than planned means that this process stood still. */
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(500);
    /** How long timers then wait, so that answers which came meanwhile are read first. */
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(100);

    // The node bounds what applications put here; a driver's own events must never be refused.
    private final Queue<Runnable> inbox = new MpscUnboundedAtomicArrayQueue<>(4096);
    private final LinkedQueue<Task> callbacks = new LinkedQueue<>();
    private final LinkedQueue<Task> flushes = new LinkedQueue<>();
    private final TimerHeap timers = new TimerHeap();
    private final List<Poller> pollers = new ArrayList<>();
    private final RandomGenerator random;
    private volatile Runnable waker = () -> {};
    private Stepper stepper = (future, nanos, interruptible) -> nanos;
    // Plain, since a thread only ever asks whether it is itself the one.
    private @Nullable Thread stepping;
    private long now;
    private long nextStepDue;
    private long timersHeldUntil;
    private long exceptions;

    public EventLoop(long now, RandomGenerator random) {
        this.now = now;
        this.nextStepDue = now;
        this.timersHeldUntil = now - 1;
        this.random = random;
    }

    /** Does a bounded amount of work at the given time, and returns how much. */
    public int step(long time) {
        return step(time, false);
    }

    /** As {@link #step(long)}; with {@code glance}, pollers may {@link Poller#glance}. */
    public int step(long time, boolean glance) {
        now = time;
        // Not while a grace is being served or just was, lest a loop that is always slow never expire anything.
        if (time - nextStepDue > PAUSE && nextStepDue - timersHeldUntil > 0) {
            timersHeldUntil = time + GRACE;
        }
        nextStepDue = time;
        stepping = Thread.currentThread();
        try {
            return drainInbox() + poll(glance) + expireTimers() + run(callbacks) + run(flushes);
        } finally {
            stepping = null;
        }
    }

    private int drainInbox() {
        int done = 0;
        for (Runnable action; done < BUDGET && (action = inbox.poll()) != null; done++) {
            guard(action);
        }
        return done;
    }

    private int poll(boolean glance) {
        int done = 0;
        for (int i = 0; i < pollers.size(); i++) {
            try {
                done += glance ? pollers.get(i).glance() : pollers.get(i).poll();
            } catch (RuntimeException | Error e) {
                report(e);
            }
        }
        return done;
    }

    private int expireTimers() {
        int done = 0;
        for (Timer timer; done < BUDGET && (timer = timers.earliest()) != null && nanosUntil(timer) <= 0; done++) {
            timers.remove(timer);
            guard(timer.action);
        }
        return done;
    }

    private long nanosUntil(Timer timer) {
        return Math.max(timer.deadline - now, timersHeldUntil - now);
    }

    /** All that the polls have brought is run, or else peers that send faster than the budget would pile it up. */
    private int run(LinkedQueue<Task> tasks) {
        int most = tasks.size() + BUDGET;
        int done = 0;
        for (Task task; done < most && (task = tasks.poll()) != null; done++) {
            guard(task.action);
        }
        return done;
    }

    private void guard(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            report(e);
        }
    }

    /** Counts and logs an exception that must not end the loop. A flood is logged ever more rarely. */
    public void report(Throwable thrown) {
        if (thrown instanceof ClosedException) {
            // A listener that starts its next transfer cannot know that the node is closing.
            return;
        }
        exceptions++;
        if (exceptions <= 8 || Long.bitCount(exceptions) == 1) {
            LOG.error("Exception {} on the node's loop", exceptions, Escaping.of(thrown));
        }
    }

    public long exceptions() {
        return exceptions;
    }

    /** Returns how long whoever steps this loop may wait for the next step, if no poller has events. */
    public long planSleep() {
        Timer timer = timers.earliest();
        long nanos = timer == null ? LONGEST_SLEEP : Math.max(0, Math.min(LONGEST_SLEEP, nanosUntil(timer)));
        if (!inbox.isEmpty() || !callbacks.isEmpty() || !flushes.isEmpty()) {
            nanos = 0;
        }
        nextStepDue = now + nanos;
        return nanos;
    }

    /** Returns whether the calling thread is inside {@link #step}. */
    public boolean isCurrent() {
        return stepping == Thread.currentThread();
    }

    /** Refuses to let the loop wait for itself. */
    public void requireNotCurrent(String action) {
        if (isCurrent()) {
            throw new IllegalStateException(action + " blocks, which a listener on the node's loop must not do");
        }
    }

    /** Runs a task later in this step, with no driver or listener on the stack. Listeners are called this way. */
    public void callBack(Task task) {
        if (!task.isQueued()) {
            callbacks.add(task);
        }
    }

    @Override
    public void atEndOfStep(Task task) {
        if (!task.isQueued()) {
            flushes.add(task);
        }
    }

    @Override
    public void execute(Runnable action) {
        inbox.add(action);
        waker.run();
    }

    /** Runs an action now if the caller is on the loop, and otherwise hands it over. */
    public void dispatch(Runnable action) {
        if (isCurrent()) {
            action.run();
        } else {
            execute(action);
        }
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public void schedule(Timer timer, long delayNanos) {
        timers.set(timer, now + delayNanos);
    }

    @Override
    public void cancel(Timer timer) {
        timers.remove(timer);
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    public void addPoller(Poller poller) {
        pollers.add(poller);
    }

    public void removePoller(Poller poller) {
        pollers.remove(poller);
    }

    /** Sets what {@link #execute} does to end a sleep. */
    public void wakeWith(Runnable action) {
        waker = action;
    }

    /** Has threads that wait for this loop drive it, since it has no thread of its own. */
    public void driveWith(Stepper callers) {
        stepper = callers;
    }

    long driveUntil(CompletableFuture<?> future, long nanos, boolean interruptible) {
        return stepper.driveUntil(future, nanos, interruptible);
    }

    /** Steps the loop until a future is done or the time is up, and returns the time that is left. */
    @FunctionalInterface
    public interface Stepper {
        long driveUntil(CompletableFuture<?> future, long nanos, boolean interruptible);
    }
}

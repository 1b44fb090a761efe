package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.log.Escaping;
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
    /** A step this much later than planned means that this process was paused. */
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(500);
    /** How long timers then wait, so that answers which came meanwhile are read first. */
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(100);

    /** The start of this library's class names, even if it has been relocated. */
    private static final String OWN_PACKAGES = EventLoop.class.getPackageName().replace("internal.runtime.loop", "");

    public final PendingList pending = new PendingList();

    private final Error heapExhausted =
            new OutOfMemoryError("the heap has been full for " + HeapReserve.TIMEOUT_SECONDS + " s");

    // The node bounds what applications put here; a driver's own events must never be refused.
    private final Queue<Runnable> inbox = new MpscUnboundedAtomicArrayQueue<>(4096);
    private final LinkedQueue<Task> callbacks = new LinkedQueue<>();
    private final LinkedQueue<Task> flushes = new LinkedQueue<>();
    private final LinkedQueue<Task> postponed = new LinkedQueue<>();
    private final TimerHeap timers = new TimerHeap();
    private final List<Poller> pollers = new ArrayList<>();
    private final RandomGenerator random;
    private final NodeThreads threads;
    private volatile Runnable waker = () -> {};
    private @Nullable Stepper stepper;
    // Not volatile, since a thread only compares it with itself.
    private @Nullable Thread stepping;
    private long now;
    private long nextStepDue;
    private long lastHandOver;
    private long timersHeldUntil;
    private long exceptions;
    private boolean inboxYields;

    /** This step has waited for the heap, and deadlines computed from its time would come too early. */
    private boolean timeIsStale;

    private @Nullable Runnable onFailure;
    private volatile @Nullable Throwable failure;

    /** Set once the links of a failed node are closed, so that the loop can go on to end its work. */
    private boolean aborted;

    public EventLoop(long now, RandomGenerator random) {
        this(now, random, NodeThreads.DEFAULT);
    }

    public EventLoop(long now, RandomGenerator random, NodeThreads threads) {
        this.threads = threads;
        this.now = now;
        this.nextStepDue = now;
        this.lastHandOver = now;
        this.timersHeldUntil = now - 1;
        this.random = random;
        heapExhausted.setStackTrace(new StackTraceElement[0]);
    }

    @Override
    public NodeThreads threads() {
        return threads;
    }

    /** Does a bounded amount of work at the given time, and returns how much. */
    public int step(long time) {
        return step(time, false);
    }

    /** As {@link #step(long)}; with {@code recentOnly}, it calls {@link Poller#pollRecent}. */
    public int step(long time, boolean recentOnly) {
        now = time;
        // No new grace during or right after one, or a loop that is always slow would never expire a timer.
        if (time - nextStepDue > PAUSE && nextStepDue - timersHeldUntil > 0) {
            timersHeldUntil = time + GRACE;
        }
        nextStepDue = time;
        timeIsStale = false;
        stepping = Thread.currentThread();
        try {
            if (failure != null && !aborted && onFailure != null) {
                aborted = true;
                HeapReserve.awaitRoom();
                onFailure.run();
            }
            for (Task task; (task = postponed.poll()) != null; ) {
                callbacks.add(task);
            }
            int done = drainInbox() + poll(recentOnly) + expireTimers() + run(callbacks) + run(flushes);
            // So that the next step follows at once.
            return timeIsStale ? done + 1 : done;
        } finally {
            stepping = null;
        }
    }

    /**
     * Called before each piece of work, where the state is consistent. Blocks while the heap is full.
     */
    private boolean canContinue() {
        if (!HeapReserve.hasRoom()) {
            timeIsStale |= requireHeap();
        }
        return !timeIsStale && (failure == null || aborted);
    }

    /**
     * Waits while the heap is full, and fails the node if it stays so. Returns whether there is room. From any thread.
     */
    public boolean requireHeap() {
        if (HeapReserve.awaitRoom()) {
            return true;
        }
        fail(heapExhausted);
        return false;
    }

    private int drainInbox() {
        int done = 0;
        inboxYields = false;
        for (Runnable action;
                done < BUDGET && !inboxYields && canContinue() && (action = inbox.poll()) != null;
                done++) {
            lastHandOver = now;
            runCatching(action);
        }
        return done;
    }

    /** Returns the time of the last step that ran something given to {@link #execute}. */
    public long lastHandOver() {
        return lastHandOver;
    }

    /** Leaves the rest of the inbox to the next step. */
    public void yieldInbox() {
        inboxYields = true;
    }

    private int poll(boolean recentOnly) {
        int done = 0;
        for (int i = 0; i < pollers.size() && canContinue(); i++) {
            try {
                done += recentOnly
                        ? pollers.get(i).pollRecent()
                        : pollers.get(i).poll();
            } catch (RuntimeException | Error e) {
                report(e);
            }
        }
        return done;
    }

    private int expireTimers() {
        int done = 0;
        for (Timer timer;
                done < BUDGET && (timer = timers.earliestIfDue(now)) != null && nanosUntil(timer) <= 0 && canContinue();
                done++) {
            timers.remove(timer);
            runCatching(timer.action);
        }
        return done;
    }

    private long nanosUntil(Timer timer) {
        return Math.max(timer.deadline - now, timersHeldUntil - now);
    }

    /** The budget comes on top of the queued tasks, or peers that send fast would make the queue grow without bound. */
    private int run(LinkedQueue<Task> tasks) {
        int budget = tasks.size() + BUDGET;
        int done = 0;
        for (Task task; done < budget && !tasks.isEmpty() && canContinue() && (task = tasks.poll()) != null; done++) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                report(e);
            }
        }
        return done;
    }

    private void runCatching(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            report(e, action);
        }
    }

    /**
     * Reports what the node's own code has thrown. An error can strike between any two statements, so it ends the node.
     */
    public void report(Throwable thrown) {
        if (thrown instanceof Error) {
            fail(thrown);
        }
        log(thrown);
    }

    /** Reports what a listener or a task has thrown. An error ends the node only if the thrower is jlnet's own code. */
    public void report(Throwable thrown, Object thrower) {
        if (thrown instanceof Error && isOwn(thrower)) {
            fail(thrown);
        }
        log(thrown);
    }

    private static boolean isOwn(Object code) {
        HeapReserve.awaitRoom();
        try {
            String name = code.getClass().getName();
            return name.startsWith(OWN_PACKAGES) && name.indexOf(".internal.", OWN_PACKAGES.length() - 1) >= 0;
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    /** A flood is logged ever more rarely. */
    private void log(Throwable thrown) {
        if (thrown instanceof ClosedException) {
            // A listener that starts its next transfer cannot know that the node is closing.
            return;
        }
        exceptions++;
        if (thrown != failure && (exceptions <= 8 || Long.bitCount(exceptions) == 1)) {
            try {
                LOG.error("Exception {} on the node's loop", exceptions, Escaping.of(thrown));
            } catch (RuntimeException | Error e) {
                // It is counted, and there is nowhere else to report it.
            }
        }
    }

    /** Sets what the next step runs first after {@link #fail}. A loop with no such action cannot fail. */
    public void onFailure(Runnable action) {
        onFailure = action;
    }

    @Override
    public void fail(Throwable error) {
        synchronized (heapExhausted) {
            if (failure != null || onFailure == null) {
                return;
            }
            failure = error;
        }
        waker.run();
    }

    @Override
    public boolean hasFailed() {
        return failure != null;
    }

    /** Returns the first error that was given to {@link #fail}. From any thread. */
    public @Nullable Throwable failure() {
        return failure;
    }

    public long exceptions() {
        return exceptions;
    }

    /** Returns how long whoever steps this loop may wait for the next step, if no poller has events. */
    public long planSleep() {
        Timer timer = timers.earliest();
        long nanos = timer == null ? LONGEST_SLEEP : Math.max(0, Math.min(LONGEST_SLEEP, nanosUntil(timer)));
        if (!inbox.isEmpty()
                || !callbacks.isEmpty()
                || !flushes.isEmpty()
                || !postponed.isEmpty()
                || (failure != null && !aborted)) {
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

    /** Runs a task among the next step's callbacks, and not before. Long work uses this to let traffic pass. */
    public void inNextStep(Task task) {
        LinkedQueue.unlink(task);
        postponed.add(task);
    }

    @Override
    public void atEndOfStep(Task task) {
        if (!task.isQueued()) {
            flushes.add(task);
        }
    }

    @Override
    public void execute(Runnable action) {
        enqueue(inbox, action);
        waker.run();
    }

    @Override
    public void executeWhenAwake(Runnable action) {
        enqueue(inbox, action);
    }

    /**
     * Adds work for the loop to a queue that may have to grow. The work must not be lost, so the node fails if it
     * cannot be added.
     */
    public void enqueue(Queue<Runnable> queue, Runnable action) {
        try {
            for (int retries = 0; ; retries++) {
                try {
                    queue.add(action);
                    return;
                } catch (OutOfMemoryError e) {
                    HeapReserve.awaitRetry(e, retries);
                }
            }
        } catch (Error e) {
            fail(e);
            throw e;
        }
    }

    /** Runs an action now if the caller is on the loop, and otherwise hands it over. */
    public void dispatch(Runnable action) {
        if (isCurrent()) {
            runInline(action);
        } else {
            execute(action);
        }
    }

    /**
     * Runs the node's own code inside a listener's call. An error fails the node here, since it would otherwise count
     * as the listener's, or be caught by it.
     */
    public void runInline(Runnable action) {
        try {
            action.run();
        } catch (Error e) {
            fail(e);
            throw e;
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

    /** Makes the threads that wait for this loop step it, since it has no thread of its own. */
    public void driveWith(Stepper callers) {
        stepper = callers;
    }

    @Override
    public boolean isDrivenByCallers() {
        return stepper != null;
    }

    long driveUntil(CompletableFuture<?> future, long nanos, boolean interruptible) {
        return stepper == null ? nanos : stepper.driveUntil(future, nanos, interruptible);
    }

    /** Steps the loop until a future is done or the time is up, and returns the time that is left. */
    @FunctionalInterface
    public interface Stepper {
        long driveUntil(CompletableFuture<?> future, long nanos, boolean interruptible);
    }
}

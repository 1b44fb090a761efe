package io.jlnet.internal.loop;

import java.util.random.RandomGenerator;

/** Time and deferred work, as protocol logic sees them. Only {@link #execute} may be called from another thread. */
public interface Scheduler {
    /** Returns the time of this step in nanoseconds. Compare times by subtraction. */
    long now();

    /** Sets or moves a timer. */
    void schedule(Timer timer, long delayNanos);

    /** Stops a timer, if it is set. */
    void cancel(Timer timer);

    /** Runs a task once at the end of this step, however often it is asked for. That is how sends are batched. */
    void atEndOfStep(Task task);

    /** Runs an action on the loop, after those that this thread handed over before. Never refuses. */
    void execute(Runnable action);

    /** Returns the source of jitter, which a simulation seeds. */
    RandomGenerator random();
}

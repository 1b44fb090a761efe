package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import java.util.random.RandomGenerator;

/** Time and deferred work, as protocol logic sees them. Other threads call only {@link #execute} and {@link #fail}. */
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

    /** As {@link #execute}, but lets a sleeping loop sleep on. From any thread. */
    void executeWhenAwake(Runnable action);

    /** Ends the node, since an error may have left its state half changed. From any thread. */
    void fail(Throwable error);

    /** Returns whether the node has failed. Nothing more may be sent then. */
    boolean hasFailed();

    /** Returns the source of jitter and of handles, which a simulation seeds. */
    RandomGenerator random();

    /** Returns what makes the node's threads, for the parts that do I/O. */
    NodeThreads threads();

    /** Returns whether the loop has no thread of its own. All I/O must then be done in its steps. */
    boolean isDrivenByCallers();
}

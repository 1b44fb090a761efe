package io.jlnet.lnet;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * The one thread of control that runs a node and calls its listeners. State that only listeners, alarms and tasks given
 * to {@link #execute} touch needs no lock, which is how to build a protocol on a node.
 */
public interface Loop extends Executor {
    /**
     * Runs a task on the loop, later and after those that this thread gave before. It must not block. From any thread.
     * Tasks have no limit, since no peer can add one: a caller that may outrun the loop must bound its own.
     *
     * @throws IllegalStateException if the node is closed; a task that was taken always runs
     */
    @Override
    void execute(Runnable task);

    /** Returns whether the caller is running on this loop. */
    boolean isCurrent();

    /** Returns the time of the loop's current step, as {@link System#nanoTime} counts it. On the loop only. */
    long nanoTime();

    /** Returns a reusable timer that runs a task on the loop. From any thread. */
    Alarm newAlarm(Runnable task);

    /** Returns a future that throws rather than be waited for on this loop, as the node's own futures do. */
    <T> CompletableFuture<T> newFuture();

    /**
     * Drives a node that was built for {@code Progress.CALLER}: does the work that is ready, or else waits up to the
     * given time for some. Threads take turns. Waiting for one of the node's futures drives it too. To end
     * the wait from another thread, {@link #execute} a task.
     *
     * @return whether there was work
     * @throws IllegalStateException if the node has a thread of its own or is closed, or in a listener
     */
    boolean poll(Duration longestWait);
}

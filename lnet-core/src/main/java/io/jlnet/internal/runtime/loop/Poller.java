package io.jlnet.internal.runtime.loop;

/** A driver's source of I/O events. */
public interface Poller {
    /** Handles a bounded number of ready events without blocking, and returns how many. On the loop. */
    int poll();

    /** As {@link #poll}, but may look only where the last event came from, if that is quicker. For a spinning loop. */
    default int pollRecent() {
        return poll();
    }

    /** Returns whether other threads are moving bulk for it, from which a spinning loop would only take time. */
    default boolean isInBulk() {
        return false;
    }

    /** Prepares for {@link #await}, and returns false if there is work after all. On the loop. */
    boolean arm();

    /** Blocks until there may be events, {@link #wake} is called or the time is up. Handles none of them. */
    void await(long timeoutNanos);

    /** Ends the current {@link #await}, or else the next one. From any thread. */
    void wake();

    /**
     * Returns whether another thread may sit in {@link #await} while the loop polls. A loop sleeps in one poller only,
     * so at most one of its pollers may say no.
     */
    boolean canBeWatched();
}

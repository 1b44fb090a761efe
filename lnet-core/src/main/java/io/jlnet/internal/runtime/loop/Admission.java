package io.jlnet.internal.runtime.loop;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the work that applications have handed to a loop, up to a limit and until it closes. Thread-safe. */
public final class Admission {
    private static final int CLOSED = Integer.MIN_VALUE;

    private final AtomicInteger state = new AtomicInteger();
    private final Queue<Runnable> waiters = new ConcurrentLinkedQueue<>();
    private final int limit;

    private final String owner;

    /** The owner is the name that a {@link ClosedException} gives. */
    public Admission(int limit, String owner) {
        this.owner = owner;
        this.limit = limit;
    }

    /** Returns false at the limit, and throws once closed. */
    public boolean tryEnter() {
        return tryEnter(0);
    }

    /** As {@link #tryEnter()}, for work that may exceed the limit by {@code reserve}. */
    public boolean tryEnter(int reserve) {
        while (true) {
            int seen = state.get();
            if (seen < 0) {
                throw new ClosedException(owner);
            }
            if (seen - reserve >= limit) {
                return false;
            }
            if (state.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
    }

    public void leave() {
        state.decrementAndGet();
        wakeWaiters();
    }

    /** Runs an action once there is room, or this is closed. */
    public void whenRoom(Runnable action) {
        waiters.add(action);
        if (state.get() < limit) {
            wakeWaiters();
        }
    }

    public void close() {
        state.updateAndGet(seen -> seen | CLOSED);
        wakeWaiters();
    }

    public void requireOpen() {
        if (state.get() < 0) {
            throw new ClosedException(owner);
        }
    }

    public int active() {
        return state.get() & ~CLOSED;
    }

    private void wakeWaiters() {
        for (Runnable waiter; (waiter = waiters.poll()) != null; ) {
            waiter.run();
        }
    }
}

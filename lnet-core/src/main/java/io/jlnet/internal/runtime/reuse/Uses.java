package io.jlnet.internal.runtime.reuse;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * Lets a reusable object have one use at a time, and numbers the uses so that a cancel which comes late cannot touch
 * the next. Thread-safe.
 */
public final class Uses {
    // Fields, since with many transfers under way each further object is a cache miss.
    private static final AtomicLongFieldUpdater<Uses> STATE = AtomicLongFieldUpdater.newUpdater(Uses.class, "state");
    private static final AtomicLongFieldUpdater<Uses> CANCELLED =
            AtomicLongFieldUpdater.newUpdater(Uses.class, "cancelled");

    /** Odd during a use, and then that use's number. */
    private volatile long state;

    private volatile long cancelled;
    private final String busyMessage;

    /** Takes the message of the exception that a caller gets during a use. */
    public Uses(String busyMessage) {
        this.busyMessage = busyMessage;
    }

    public void requireIdle() {
        if ((state & 1) != 0) {
            throw new IllegalStateException(busyMessage);
        }
    }

    public boolean isUnderWay(long use) {
        return (use & 1) != 0 && state == use;
    }

    public void begin() {
        long idle = state & ~1;
        if (!STATE.compareAndSet(this, idle, idle + 1)) {
            throw new IllegalStateException(busyMessage);
        }
    }

    /** Only for the thread that owns the current use. */
    public void end() {
        STATE.lazySet(this, state + 1);
    }

    /** Returns the number of the use that is under way, or else of the last. */
    public long latest() {
        return (state - 1) | 1;
    }

    public long next() {
        return latest() + 2;
    }

    /** Returns whether that use had not been cancelled yet. */
    public boolean cancel(long use) {
        return CANCELLED.getAndAccumulate(this, use, Math::max) < use;
    }

    public boolean isCancelled() {
        return cancelled == latest();
    }
}

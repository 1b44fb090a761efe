package io.jlnet.internal.runtime.reuse;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a reusable object have one use at a time, and numbers the uses so that a cancel which comes late cannot touch
 * the next. Thread-safe.
 */
public final class Uses {
    /** Odd during a use, and then that use's number. */
    private final AtomicLong state = new AtomicLong();

    private final AtomicLong cancelled = new AtomicLong();
    private final String busyMessage;

    /** Takes the message of the exception that a caller gets during a use. */
    public Uses(String busyMessage) {
        this.busyMessage = busyMessage;
    }

    public void requireIdle() {
        if ((state.get() & 1) != 0) {
            throw new IllegalStateException(busyMessage);
        }
    }

    public boolean isUnderWay(long use) {
        return (use & 1) != 0 && state.get() == use;
    }

    public void begin() {
        long idle = state.get() & ~1;
        if (!state.compareAndSet(idle, idle + 1)) {
            throw new IllegalStateException(busyMessage);
        }
    }

    /** Only for the thread that owns the current use. */
    public void end() {
        state.lazySet(state.get() + 1);
    }

    /** Returns the number of the use that is under way, or else of the last. */
    public long latest() {
        return (state.get() - 1) | 1;
    }

    public long next() {
        return latest() + 2;
    }

    /** Returns whether that use had not been cancelled yet. */
    public boolean cancel(long use) {
        return cancelled.getAndAccumulate(use, Math::max) < use;
    }

    public boolean isCancelled() {
        return cancelled.get() == latest();
    }
}

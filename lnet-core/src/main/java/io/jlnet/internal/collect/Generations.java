package io.jlnet.internal.collect;

import java.util.concurrent.atomic.AtomicLong;

/** Numbers the uses of a reusable object, so that a cancel which comes late cannot touch the next use. Thread-safe. */
public final class Generations {
    private final AtomicLong current = new AtomicLong();
    private final AtomicLong cancelled = new AtomicLong();

    public long current() {
        return current.get();
    }

    /** For the one thread that starts a use. */
    public void advance() {
        current.lazySet(current.get() + 1);
    }

    /** Returns whether that use had not been cancelled yet. */
    public boolean cancel(long generation) {
        return cancelled.getAndAccumulate(generation, Math::max) < generation;
    }

    public boolean isCancelled() {
        return cancelled.get() == current.get();
    }
}

package io.jlnet.internal.runtime.memory;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** Keeps memory from being reused until its owner has closed it and every transfer has released it. Thread-safe. */
final class Lease {
    private static final int OPEN = 1;
    private static final int USER = 2;

    private static final AtomicIntegerFieldUpdater<Lease> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Lease.class, "state");

    private volatile int state = OPEN;
    private final Runnable onEnd;

    Lease(Runnable onEnd) {
        this.onEnd = onEnd;
    }

    boolean isOpen() {
        return (state & OPEN) != 0;
    }

    boolean tryRetain() {
        return addWhileOpen(USER) >= 0;
    }

    void release() {
        if (STATE.addAndGet(this, -USER) == 0) {
            onEnd.run();
        }
    }

    void close() {
        int left = addWhileOpen(-OPEN);
        if (left < 0) {
            throw new IllegalStateException("the buffer is already closed");
        }
        if (left == 0) {
            onEnd.run();
        }
    }

    private int addWhileOpen(int amount) {
        for (int seen = state; (seen & OPEN) != 0; seen = state) {
            if (STATE.compareAndSet(this, seen, seen + amount)) {
                return seen + amount;
            }
        }
        return -1;
    }
}

package io.jlnet.internal.runtime.memory;

import java.util.concurrent.atomic.AtomicInteger;

/** Keeps memory from being reused until its owner has closed it and every transfer has released it. Thread-safe. */
final class Lease {
    private static final int OPEN = 1;
    private static final int USER = 2;

    private final AtomicInteger state = new AtomicInteger(OPEN);
    private final Runnable onEnd;

    Lease(Runnable onEnd) {
        this.onEnd = onEnd;
    }

    boolean isOpen() {
        return (state.get() & OPEN) != 0;
    }

    boolean tryRetain() {
        return addWhileOpen(USER) >= 0;
    }

    void release() {
        if (state.addAndGet(-USER) == 0) {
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
        for (int seen = state.get(); (seen & OPEN) != 0; seen = state.get()) {
            if (state.compareAndSet(seen, seen + amount)) {
                return seen + amount;
            }
        }
        return -1;
    }
}

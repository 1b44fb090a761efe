package io.jlnet.internal.protocol.credits;

import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/** Send credits, and the queue of messages that wait for one. */
public final class CreditPool<T extends Linked<T>> {
    private final LinkedQueue<T> waiting = new LinkedQueue<>();
    private int max;
    private int held;
    private int peakDemand;

    public CreditPool(int max) {
        this.max = max;
    }

    public void resize(int credits) {
        max = credits;
    }

    /** Returns true if the message has a credit now, and otherwise queues it. */
    public boolean acquire(T message) {
        boolean granted = held < max && waiting.isEmpty();
        if (granted) {
            held++;
        } else {
            waiting.add(message);
        }
        peakDemand = Math.max(peakDemand, held + waiting.size());
        return granted;
    }

    /** Returns a credit to the pool. The result is the waiting message that gets it, or null. */
    public @Nullable T release() {
        T next = held <= max ? waiting.poll() : null;
        if (next == null) {
            held--;
        }
        return next;
    }

    /** After the pool has grown, grants a credit to the next waiting message and returns it, or null. */
    public @Nullable T grant() {
        T next = held < max ? waiting.poll() : null;
        held += next == null ? 0 : 1;
        return next;
    }

    public boolean isIdle() {
        return held == 0;
    }

    public LinkedQueue<T> waiting() {
        return waiting;
    }

    public CreditStatus status() {
        return new CreditStatus(max, max - held - waiting.size(), max - peakDemand);
    }
}

package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.Linked;

/** A reusable one-shot timer. */
public final class Timer extends Linked<Timer> {
    final Runnable action;
    long deadline;
    int heapIndex = -1;

    public Timer(Runnable action) {
        this.action = action;
    }

    public boolean isDueBy(long time) {
        return isSet() && deadline - time <= 0;
    }

    public boolean isSet() {
        return isQueued() || heapIndex >= 0;
    }
}

package io.jlnet.internal.loop;

/** A reusable one-shot timer. */
public final class Timer {
    final Runnable action;
    long deadline;
    int heapIndex = -1;

    public Timer(Runnable action) {
        this.action = action;
    }

    public boolean isSet() {
        return heapIndex >= 0;
    }
}

package io.jlnet.internal.runtime.runner;

/**
 * Decides whether an idle loop spins before it sleeps. Spinning pays only while work comes soon and from another CPU;
 * on a crowded machine it takes the CPU from the thread that would produce the work. So each spin that finds no work
 * doubles the number of sleeps before the next spin.
 */
final class Spinning {
    /** A round trip to a peer that was asleep. */
    static final long NANOS = 60_000;

    static final int MAX_SLEEPS = 256;

    private boolean spinning;
    private long since;
    private int sleepsLeft;
    private int sleepsAfterNextMiss;

    void onWork() {
        if (spinning) {
            spinning = false;
            sleepsAfterNextMiss = 0;
        }
    }

    /** Returns false when it is time to sleep. */
    boolean onIdle(long now) {
        if (spinning) {
            spinning = now - since < NANOS;
            if (!spinning) {
                sleepsLeft = sleepsAfterNextMiss;
                sleepsAfterNextMiss = Math.min(MAX_SLEEPS, 2 * sleepsAfterNextMiss + 1);
            }
        } else if (sleepsLeft > 0) {
            sleepsLeft--;
        } else {
            spinning = true;
            since = now;
        }
        return spinning;
    }
}

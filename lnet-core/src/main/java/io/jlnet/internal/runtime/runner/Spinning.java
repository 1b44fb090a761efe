package io.jlnet.internal.runtime.runner;

/**
 * Decides whether an idle loop spins before it sleeps. A spinning loop yields, so that the threads it has
 * handed work to can have its CPU. Spinning pays only while work comes soon, so each spin that finds none doubles the
 * number of sleeps before the next spin.
 */
final class Spinning {
    /** A round trip to a peer that was asleep. */
    static final long NANOS = 60_000;

    /** A turn counts for no more than this, since in a longer one another thread had the CPU. */
    static final long TURN = 3_000;

    /** A turn this long has yielded to a thread that computes. A sleeping loop would have preempted it. */
    static final long LOST_TURN = 500_000;

    static final int MAX_SLEEPS = 256;

    /** A yield costs as much as a poll, so a loop that works alone yields only in one turn of this many. */
    static final int TURNS_PER_YIELD = 32;

    /** For this long after another thread has handed it work, a loop does not count as working alone. */
    static final long SHARED = 1_000_000;

    /** After a lost turn, spinning pauses for a multiple of its length. That doubles while turns are lost again soon. */
    static final int MAX_PAUSE_FACTOR = 128;

    private static final long SOON = 20_000_000;
    private static final long MAX_PAUSE = 1_000_000_000;

    private boolean spinning;
    private long lastTurn;
    private long spent;
    private int sleepsLeft;
    private int sleepsAfterNextMiss;
    private int pauseFactor;
    private long pausedUntil;
    private int turns;

    Spinning(long now) {
        pausedUntil = now - SOON;
    }

    void onWork(long now) {
        if (spinning && endTurn(now)) {
            sleepsAfterNextMiss = 0;
        }
        spinning = false;
    }

    /** Returns false when it is time to sleep. */
    boolean onIdle(long now) {
        if (spinning) {
            spinning = endTurn(now) && spent < NANOS;
            if (!spinning) {
                sleepsLeft = sleepsAfterNextMiss;
                sleepsAfterNextMiss = Math.min(MAX_SLEEPS, 2 * sleepsAfterNextMiss + 1);
            }
        } else if (sleepsLeft > 0) {
            sleepsLeft--;
        } else if (now - pausedUntil >= 0) {
            spinning = true;
            spent = 0;
            lastTurn = now;
        }
        return spinning;
    }

    /** Returns whether to yield in the turn that {@link #onIdle} has just allowed. */
    boolean yields(long sinceHandOver) {
        return sinceHandOver < SHARED || ++turns % TURNS_PER_YIELD == 0;
    }

    /** Returns false if the turn was lost. */
    private boolean endTurn(long now) {
        long took = now - lastTurn;
        lastTurn = now;
        spent += Math.min(took, TURN);
        if (took < LOST_TURN) {
            return true;
        }
        pauseFactor = now - took - pausedUntil < SOON ? Math.min(MAX_PAUSE_FACTOR, 2 * pauseFactor) : 1;
        pausedUntil = now + Math.min(MAX_PAUSE, pauseFactor * took);
        return false;
    }
}

package io.jlnet.internal.protocol.credits;

/** Counts how many credits of a pool have been held for a whole round, without tracking who holds them. */
public final class OutstandingCredits {
    private static final long NONE = -1;

    private long round = 1;
    private int recent;
    private int older;
    private int uncovered;

    /** Counts a credit as taken, and returns the round to pass to {@link #giveBack}. */
    public long take() {
        recent++;
        return round;
    }

    /** Counts a message that goes without a credit, and returns the value to pass to {@link #giveBack}. */
    public long exempt() {
        uncovered++;
        return NONE;
    }

    /** Returns how many messages are in flight without a credit: exempt, or with one that was written off. */
    public int uncovered() {
        return uncovered;
    }

    /** Returns whether the message frees a credit. One that was exempt or written off does not. */
    public boolean giveBack(long creditRound) {
        if (creditRound == round) {
            recent--;
        } else if (creditRound == round - 1) {
            older--;
        } else {
            uncovered--;
            return false;
        }
        return true;
    }

    /** Starts a round. Writes off the credits that were held for all of the last one, and returns their number. */
    public int nextRound() {
        int overdue = older;
        uncovered += overdue;
        older = recent;
        recent = 0;
        round++;
        return overdue;
    }
}

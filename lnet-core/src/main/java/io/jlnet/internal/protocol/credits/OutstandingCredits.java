package io.jlnet.internal.protocol.credits;

/** Knows how many credits of a pool have been out for a whole round, without knowing who has them. */
public final class OutstandingCredits {
    private static final long NONE = -1;

    private long round = 1;
    private int recent;
    private int older;
    private int uncovered;

    /** Returns the receipt for a credit that is lent now. */
    public long take() {
        recent++;
        return round;
    }

    /** Returns the receipt for a message that goes without a credit. */
    public long exempt() {
        uncovered++;
        return NONE;
    }

    /** Returns how many receipts are out that stand for no credit, having been waived or written off. */
    public int uncovered() {
        return uncovered;
    }

    /** Returns whether a credit comes back with the receipt, which it does not once it is written off. */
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

    /** Begins a round, and returns how many credits it has written off since they were out for all of the last. */
    public int nextRound() {
        int overdue = older;
        uncovered += overdue;
        older = recent;
        recent = 0;
        round++;
        return overdue;
    }
}

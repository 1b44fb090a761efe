package io.jlnet.internal.protocol.credits;

import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The send credits for one peer NID. Bulk and small messages wait in a queue each, and a free credit goes to the kind
 * that holds fewer. While bulk holds them all, one small message at a time may overdraw. While no bulk waits, so may
 * those that their link sends many at a time.
 */
public final class PeerCredits<T extends Linked<T>> {
    /** How many batched messages may be under way for each credit, and in all. */
    private static final int BATCH = 32;

    private static final int MAX_BATCHED = 256;

    private final LinkedQueue<T> small = new LinkedQueue<>();
    private final LinkedQueue<T> bulk = new LinkedQueue<>();
    private int max;
    private int heldBySmall;
    private int heldByBulk;
    private int peakDemand;

    /** False only if both queues are empty, as they mostly are. Then a message need not look at them. */
    private boolean mayWait;

    public PeerCredits(int max) {
        this.max = max;
    }

    public void resize(int credits) {
        max = credits;
    }

    /** Returns true if the message has a credit now, and otherwise queues it. */
    public boolean acquire(T message, boolean isBulk, Predicate<T> isBatched) {
        boolean granted = (!mayWait || waiting(isBulk).isEmpty())
                && (held() < max || (!isBulk && mayOverdraw(message, isBatched)));
        if (granted) {
            count(isBulk, 1);
        } else {
            waiting(isBulk).add(message);
            mayWait = true;
        }
        peakDemand = Math.max(peakDemand, held() + waitingCount());
        return granted;
    }

    /** Gives a credit back. Call {@link #grant} next, until it returns null. */
    public void release(boolean isBulk) {
        count(isBulk, -1);
    }

    /** Returns a message that has waited and has a credit now, or null. */
    public @Nullable T grant(Predicate<T> isBatched) {
        mayWait = waitingCount() > 0;
        if (!mayWait) {
            return null;
        }
        boolean free = held() < max;
        boolean toBulk = free && !bulk.isEmpty() && (small.isEmpty() || heldByBulk <= heldBySmall);
        T next = waiting(toBulk).peek();
        if (next == null || !(free || mayOverdraw(next, isBatched))) {
            return null;
        }
        count(toBulk, 1);
        return waiting(toBulk).poll();
    }

    private boolean mayOverdraw(T message, Predicate<T> isBatched) {
        return heldBySmall == 0
                || (bulk.isEmpty() && held() < Math.min(MAX_BATCHED, BATCH * max) && isBatched.test(message));
    }

    private void count(boolean isBulk, int change) {
        if (isBulk) {
            heldByBulk += change;
        } else {
            heldBySmall += change;
        }
    }

    public boolean isOverdrawn() {
        return held() > max;
    }

    public boolean isIdle() {
        return held() == 0;
    }

    private int held() {
        return heldBySmall + heldByBulk;
    }

    public LinkedQueue<T> waiting(boolean isBulk) {
        return isBulk ? bulk : small;
    }

    public int waitingCount() {
        return mayWait ? small.size() + bulk.size() : 0;
    }

    public CreditStatus status() {
        return new CreditStatus(max, max - held() - waitingCount(), max - peakDemand);
    }
}

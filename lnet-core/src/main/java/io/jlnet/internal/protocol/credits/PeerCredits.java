package io.jlnet.internal.protocol.credits;

import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The send credits for one peer NID. Bulk and small messages wait in a queue each, and a free credit goes to the kind
 * that holds fewer. While bulk holds them all, one small message at a time may overdraw.
 */
public final class PeerCredits<T extends Linked<T>> {
    private final LinkedQueue<T> small = new LinkedQueue<>();
    private final LinkedQueue<T> bulk = new LinkedQueue<>();
    private int max;
    private int heldBySmall;
    private int heldByBulk;
    private int peakDemand;

    public PeerCredits(int max) {
        this.max = max;
    }

    public void resize(int credits) {
        max = credits;
    }

    /** Returns true if the message has a credit now, and otherwise queues it. */
    public boolean acquire(T message, boolean isBulk) {
        boolean granted = waiting(isBulk).isEmpty() && (held() < max || (!isBulk && heldBySmall == 0));
        if (granted) {
            count(isBulk, 1);
        } else {
            waiting(isBulk).add(message);
        }
        peakDemand = Math.max(peakDemand, held() + waitingCount());
        return granted;
    }

    /** Gives a credit back. Call {@link #grant} next, until it returns null. */
    public void release(boolean isBulk) {
        count(isBulk, -1);
    }

    /** Returns a message that has waited and has a credit now, or null. */
    public @Nullable T grant() {
        boolean free = held() < max;
        boolean toBulk = free && !bulk.isEmpty() && (small.isEmpty() || heldByBulk <= heldBySmall);
        T next = free || heldBySmall == 0 ? waiting(toBulk).poll() : null;
        if (next != null) {
            count(toBulk, 1);
        }
        return next;
    }

    private void count(boolean isBulk, int change) {
        if (isBulk) {
            heldByBulk += change;
        } else {
            heldBySmall += change;
        }
    }

    public boolean isOverdrawn() {
        return held() > max && heldBySmall == 1;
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
        return small.size() + bulk.size();
    }

    public CreditStatus status() {
        return new CreditStatus(max, max - held() - waitingCount(), max - peakDemand);
    }
}

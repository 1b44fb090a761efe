package io.jlnet.internal.rpc.client;

import io.jlnet.lnet.Alarm;
import java.util.concurrent.TimeUnit;

/** Times a call's next resend, with back-off, and its deadline. On the loop. */
final class ResendTimer {
    /** Lost connections are reported, so this wait only matters for messages that are dropped silently. */
    static final long FIRST_WAIT = TimeUnit.MILLISECONDS.toNanos(250);
    /** Servers rely on it to tell a live client from a dead one. */
    static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);

    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    /** The count of copies sent since the call last left the send queue. */
    int copies;
    /** The time from the send to the deadline. */
    long limit;

    private final Client client;
    private final Alarm alarm;
    private long deadline;
    private boolean suspectsLoss;

    ResendTimer(Client client, Runnable onDue) {
        this.client = client;
        this.alarm = client.loop.newAlarm(onDue);
    }

    void start(long timeoutNanos) {
        limit = timeoutNanos;
        deadline = client.loop.nanoTime() + timeoutNanos;
        copies = 0;
    }

    long nanosLeft() {
        return deadline - client.loop.nanoTime();
    }

    /** Returns whether anything besides the missing reply suggests that the last copy was lost. */
    boolean suspectsLoss() {
        return suspectsLoss;
    }

    void awaitReply() {
        suspectsLoss = false;
        backOff(FIRST_WAIT);
    }

    void retrySoon() {
        suspectsLoss = true;
        backOff(FIRST_PAUSE);
    }

    private void backOff(long firstDelay) {
        set(client.jittered(Math.min(LONGEST_WAIT, firstDelay << Math.min(Math.max(0, copies - 1), 16))));
    }

    void awaitDeadline() {
        suspectsLoss = true;
        alarm.set(nanosLeft());
    }

    /** No resend is due, unless a loss is noticed. */
    void park() {
        suspectsLoss = false;
        alarm.set(nanosLeft());
    }

    void set(long delay) {
        alarm.set(Math.min(delay, nanosLeft()));
    }

    void cancel() {
        alarm.cancel();
    }
}

package io.jlnet.internal.stream;

import io.jlnet.lnet.Alarm;
import java.util.concurrent.TimeUnit;

/**
 * Times a stream's repeats, with back-off. It adds up its own delays and reads no clock, so that a pause of this process
 * does not count against the peer. On the loop.
 */
final class RetryTimer {
    private static final long FIRST_WAIT = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    /** The repeats since the last progress. */
    int tries;

    /** The time since the last progress, or since the peer last read. */
    long stalled;

    /** The time without a useful answer. */
    long unanswered;

    private final Alarm alarm;
    private final long longest;

    /** 0 if it is not set. */
    private long delay;

    private boolean hastened;

    RetryTimer(Endpoint endpoint, Runnable onDue) {
        longest = Math.min(LONGEST_WAIT, endpoint.peerTimeout / 4);
        alarm = endpoint.loop.newAlarm(() -> {
            stalled += delay;
            unanswered += delay;
            delay = 0;
            tries++;
            onDue.run();
            hastened = false;
        });
    }

    /** Does nothing if it is set. */
    void start() {
        if (delay == 0) {
            set(FIRST_WAIT);
        }
    }

    /** A frame is probably lost. */
    void hasten() {
        if (!hastened && (delay == 0 || FIRST_PAUSE << Math.min(tries, 16) < longest)) {
            set(FIRST_PAUSE);
        }
        hastened = true;
    }

    /** The path has changed, so earlier failures say nothing of the next try. */
    void hastenAfresh() {
        tries = 0;
        hastened = false;
        hasten();
    }

    boolean suspectsLoss() {
        return hastened || tries > 2;
    }

    private void set(long first) {
        delay = Math.min(longest, first << Math.min(tries, 16));
        alarm.set(delay);
    }

    void stop() {
        if (delay != 0) {
            alarm.cancel();
        }
        delay = 0;
        tries = 0;
        stalled = 0;
        unanswered = 0;
        hastened = false;
    }
}

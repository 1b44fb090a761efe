package io.jlnet.internal.runtime.loop;

import java.time.Duration;

/** Checks the time limits that callers give. */
public final class Timeouts {
    /** Long enough to mean never, and short enough that deadlines still compare by subtraction. */
    private static final Duration LONGEST = Duration.ofDays(365L * 50);

    public static final long LONGEST_NANOS = LONGEST.toNanos();

    private Timeouts() {}

    public static long toNanos(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("a timeout must be positive, not " + timeout);
        }
        return (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
    }

    public static String describe(long nanos) {
        long millis = nanos / 1_000_000;
        return millis > 0 && millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
    }
}

package io.jlnet.internal.driver;

import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** Exponential back-off up to a limit, with jitter so that nodes do not retry in step. */
public final class Backoff {
    /** Randomises a delay. */
    @FunctionalInterface
    public interface Jitter {
        long apply(long nanos, RandomGenerator random);
    }

    private final long firstNanos;
    private final long maxNanos;
    private final Jitter jitter;
    private int count;

    /** Both delays are before jitter. */
    public Backoff(long firstMillis, long maxMillis, Jitter jitter) {
        this.firstNanos = TimeUnit.MILLISECONDS.toNanos(firstMillis);
        this.maxNanos = TimeUnit.MILLISECONDS.toNanos(maxMillis);
        this.jitter = jitter;
    }

    /** Returns 50% to 100% of a delay. */
    public static long jitterBelow(long nanos, RandomGenerator random) {
        return nanos - random.nextLong(nanos / 2);
    }

    /** Returns 50% to 150% of a delay. */
    public static long jitterAround(long nanos, RandomGenerator random) {
        return nanos / 2 + random.nextLong(nanos);
    }

    /** Returns the next delay, in nanoseconds. */
    public long next(RandomGenerator random) {
        return jitter.apply(Math.min(maxNanos, firstNanos << Math.min(count++, 16)), random);
    }

    /** Returns how many delays there have been since the last reset. */
    public int count() {
        return count;
    }

    public void reset() {
        count = 0;
    }
}

package io.jlnet.socket.internal.link;

import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** Delays that double up to a limit, each cut by up to half at random so that nodes do not fall into step. */
final class Backoff {
    private final long firstNanos;
    private final long longestNanos;
    private int count;

    Backoff(long firstMillis, long longestMillis) {
        this.firstNanos = TimeUnit.MILLISECONDS.toNanos(firstMillis);
        this.longestNanos = TimeUnit.MILLISECONDS.toNanos(longestMillis);
    }

    long next(RandomGenerator random) {
        return jitter(Math.min(longestNanos, firstNanos << Math.min(count++, 16)), random);
    }

    static long jitter(long nanos, RandomGenerator random) {
        return nanos - random.nextLong(nanos / 2);
    }

    /** Returns how many delays there have been since the last reset. */
    int count() {
        return count;
    }

    void reset() {
        count = 0;
    }
}

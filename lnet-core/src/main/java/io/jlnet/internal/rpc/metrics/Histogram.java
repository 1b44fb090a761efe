package io.jlnet.internal.rpc.metrics;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Times, counted in buckets that are the same on all nodes, so that they can be summed.
 *
 * @param counts one for each bound, of the times above the bound before it; and a last one for the rest
 */
public record Histogram(List<Long> counts, long sumMicros) {
    private static final long[] BOUNDS_MICROS = {
        100,
        250,
        500,
        1_000,
        2_500,
        5_000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_500_000,
        5_000_000,
        10_000_000,
        30_000_000,
        60_000_000
    };
    public static final int BUCKETS = BOUNDS_MICROS.length + 1;
    public static final Histogram EMPTY = new Recorder().read();

    /** Counts times without allocating. Not thread-safe. */
    static final class Recorder {
        private final long[] counts = new long[BUCKETS];
        /** In nanoseconds, the sum of 10,000 calls that are always open would overflow in 11 days. */
        private long sumMicros;

        void record(long nanos) {
            long micros = (nanos + 500) / 1000;
            int bucket = 0;
            while (bucket < BOUNDS_MICROS.length && micros > BOUNDS_MICROS[bucket]) {
                bucket++;
            }
            counts[bucket]++;
            sumMicros += micros;
        }

        Histogram read() {
            return new Histogram(Arrays.stream(counts).boxed().toList(), sumMicros);
        }
    }

    public Histogram {
        if (counts.size() != BUCKETS) {
            throw new IllegalArgumentException("a histogram has " + BUCKETS + " buckets, not " + counts.size());
        }
    }

    /** Returns a bucket's upper bound in seconds. The last one's is infinite. */
    public static double bound(int bucket) {
        return bucket < BOUNDS_MICROS.length ? BOUNDS_MICROS[bucket] / 1e6 : Double.POSITIVE_INFINITY;
    }

    /** Returns {@link #bound} as Prometheus's {@code le} label. */
    public static String label(int bucket) {
        return bucket < BOUNDS_MICROS.length
                ? BigDecimal.valueOf(BOUNDS_MICROS[bucket], 6)
                        .stripTrailingZeros()
                        .toPlainString()
                : "+Inf";
    }

    public long count() {
        return countUpTo(BUCKETS - 1);
    }

    public long countUpTo(int bucket) {
        return counts.stream().limit(bucket + 1L).mapToLong(Long::longValue).sum();
    }

    public Histogram minus(Histogram earlier) {
        return new Histogram(
                IntStream.range(0, BUCKETS)
                        .mapToObj(i -> counts.get(i) - earlier.counts.get(i))
                        .toList(),
                sumMicros - earlier.sumMicros);
    }

    /** Returns the first bucket that holds, with those before it, this fraction of the times. */
    public int bucketOf(double fraction) {
        int bucket = 0;
        while (bucket < BUCKETS - 1 && countUpTo(bucket) < fraction * count()) {
            bucket++;
        }
        return bucket;
    }
}

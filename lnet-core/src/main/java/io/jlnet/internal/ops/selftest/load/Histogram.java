package io.jlnet.internal.ops.selftest.load;

/**
 * Counts times in buckets that are less than 1% wide: 128 to each power of two. Recording allocates nothing. The JDK
 * has no histogram, and a library would be one more jar for every embedder.
 */
public final class Histogram {
    private static final int FINE_BITS = 7;
    /** Over an hour, which is the longest time-out. */
    private static final long MAX_NANOS = (1L << 42) - 1;

    private final long[] counts = new long[indexOf(MAX_NANOS) + 1];
    private long total;
    private long min = MAX_NANOS;
    private long max;

    private static int indexOf(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - FINE_BITS - Long.numberOfLeadingZeros(nanos));
        return (shift << FINE_BITS) + (int) (nanos >>> shift);
    }

    /** Returns the time that stands for a bucket: its middle, or the nearest that was seen at either extreme. */
    private long timeOf(int index) {
        int shift = Math.max(0, (index >>> FINE_BITS) - 1);
        long middle = ((long) (index - (shift << FINE_BITS)) << shift) + (1L << shift) / 2;
        return Math.min(max, Math.max(min, middle));
    }

    void record(long nanos) {
        long time = Math.min(MAX_NANOS, Math.max(0, nanos));
        counts[indexOf(time)]++;
        total++;
        min = Math.min(min, time);
        max = Math.max(max, time);
    }

    public long count() {
        return total;
    }

    public long min() {
        return Math.min(min, max);
    }

    public long max() {
        return max;
    }

    /** Returns a percentile, given in thousandths; 0 if nothing was recorded. */
    public long permille(int share) {
        long rank = Math.max(1, (total * share + 999) / 1000);
        long seen = 0;
        for (int index = 0; index < counts.length; index++) {
            seen += counts[index];
            if (seen >= rank) {
                return timeOf(index);
            }
        }
        return 0;
    }

    public long countBelow(long nanos) {
        long seen = 0;
        for (int index = 0; index < counts.length && timeOf(index) < nanos; index++) {
            seen += counts[index];
        }
        return seen;
    }
}

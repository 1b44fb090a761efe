package io.jlnet.internal.rpc.client;

import java.util.Arrays;

/** Counts the bytes of a sink that were written, each once, since a piece may arrive twice. Allocates only to grow. */
final class PushedBytes {
    /** Past this many separate ranges, a further one is counted but not kept. */
    private static final int MAX_RANGES = 1 << 16;

    private long[] starts = new long[0];
    private long[] ends = starts;
    private int ranges;
    private long count;

    void reset() {
        ranges = 0;
        count = 0;
    }

    long count() {
        return count;
    }

    void add(long offset, long length) {
        int found = Arrays.binarySearch(ends, 0, ranges, offset);
        int first = found < 0 ? -found - 1 : found;
        int last = first;
        long start = offset;
        long end = offset + length;
        for (; last < ranges && starts[last] <= end; last++) {
            start = Math.min(start, starts[last]);
            end = Math.max(end, ends[last]);
            count -= ends[last] - starts[last];
        }
        count += end - start;
        if (first == last && ranges == starts.length) {
            if (ranges == MAX_RANGES) {
                return;
            }
            starts = Arrays.copyOf(starts, Math.max(8, 2 * ranges));
            ends = Arrays.copyOf(ends, starts.length);
        }
        System.arraycopy(starts, last, starts, first + 1, ranges - last);
        System.arraycopy(ends, last, ends, first + 1, ranges - last);
        starts[first] = start;
        ends[first] = end;
        ranges += first + 1 - last;
    }
}

package io.jlnet.o2ib.internal.connection;

import java.util.concurrent.TimeUnit;

/**
 * Limits the RDMA writes in a send queue to what the path moves in two round trips and a few milliseconds, since every
 * later message waits for them. On a fast path that is more than the credits allow.
 */
final class WriteWindow {
    private static final long QUEUE_NANOS = TimeUnit.MILLISECONDS.toNanos(4);
    private static final long MIN_BYTES = 256 << 10;
    private static final long INITIAL_BYTES = 1 << 20;
    private static final long MAX_BYTES = 1 << 30;

    /** A fast path moves a MiB in this time, which is far less than failover waits for a completion. */
    private static final long FAST_NANOS_PER_MIB = TimeUnit.MILLISECONDS.toNanos(10);
    /** A shorter sample may show only a shaper's burst. */
    private static final long MIN_FAST_SAMPLE = 128 << 10;

    private static final long FAST_AFTER_BYTES = 4 << 20;

    private long limit = INITIAL_BYTES;
    private long roundTrip = TimeUnit.SECONDS.toNanos(1);
    private long posted;
    private long completed;
    /** The bytes of the fast samples since the last sign of trouble. */
    private long fastBytes;

    // One sample at a time: how long the bytes that were in the queue at one moment take to complete.
    private long sampleBytes;
    private long sampleEnd;
    private long sampleStart;

    boolean hasRoom() {
        return posted - completed < limit;
    }

    /** Returns whether the limit is so small that transfers must be split to keep the queue both short and busy. */
    boolean isSmall() {
        return limit < INITIAL_BYTES;
    }

    /** Returns whether the path has shown, since its last delay, that a whole write completes soon. */
    boolean isFast() {
        return fastBytes >= FAST_AFTER_BYTES;
    }

    void onDelay() {
        fastBytes = 0;
    }

    void onPosted(int bytes) {
        posted += bytes;
    }

    void onCompleted(int bytes) {
        completed += bytes;
    }

    /** Records the completion time of a request that was posted to an empty queue. */
    void onRoundTrip(long nanos) {
        roundTrip = Math.min(roundTrip, nanos);
    }

    void afterPosting(long now) {
        if (sampleBytes == 0) {
            sampleBytes = posted - completed;
            sampleEnd = posted;
            sampleStart = now;
        }
    }

    void beforePosting(long now, boolean writesWait) {
        if (sampleBytes == 0 || completed < sampleEnd) {
            return;
        }
        rateSample(now - sampleStart);
        long fitting = (long) ((double) sampleBytes * (2 * roundTrip + QUEUE_NANOS) / Math.max(1, now - sampleStart));
        if (completed == posted) {
            // The queue has run empty, so the sample may measure the loop's delay and not the path's speed.
            limit = Math.max(fitting, writesWait ? 2 * limit : limit);
        } else {
            limit = fitting < sampleBytes ? fitting : Math.max(limit, fitting);
        }
        limit = Math.max(MIN_BYTES, Math.min(MAX_BYTES, limit));
        sampleBytes = 0;
    }

    private void rateSample(long nanos) {
        long allowed = (sampleBytes * FAST_NANOS_PER_MIB) >> 20;
        if (nanos > Math.max(allowed, FAST_NANOS_PER_MIB)) {
            onDelay();
        } else if (nanos <= allowed && sampleBytes >= MIN_FAST_SAMPLE) {
            fastBytes += sampleBytes;
        }
    }
}

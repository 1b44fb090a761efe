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

    private long limit = INITIAL_BYTES;
    private long roundTrip = TimeUnit.SECONDS.toNanos(1);
    private long posted;
    private long completed;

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
}

package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.o2ib.internal.verbs.QueuePair;

/** The memory that a device's queues pin. These are the sizes on mlx5, which are the largest. */
final class QueueMemory {
    /** Each send WQE has room for the largest header, that of a bind, besides its SGEs or its inline bytes. */
    private static final int SEND_HEADER = 192;

    private static final int INLINE_HEADER = 4;
    private static final int SGE = 16;
    private static final int CACHE_LINE = 64;

    /** A queue pair's doorbell record has a cache line to itself, of up to this size. */
    private static final int DOORBELL = 128;
    /** What a queue pair of the least depth reserves in a completion queue, rounded down. */
    private static final int MIN_ENTRIES = 32;

    private QueueMemory() {}

    static long ofQueuePair(QueuePair.Capacity capacity, Pages pages) {
        int body = Math.max(capacity.sges() * SGE, INLINE_HEADER + capacity.inlineBytes());
        long sends = powerOfTwo(capacity.sends() * roundUp(SEND_HEADER + body, CACHE_LINE));
        return pages.roundUp(sends + powerOfTwo(capacity.receives()) * SGE);
    }

    /**
     * Includes the doorbell pages of all the queue pairs that fit in it, since those share pages and the last of them
     * frees one. Its own doorbell is on another page on mlx4.
     */
    static long ofCompletionQueue(int entries, Pages pages) {
        long doorbells = pages.size() + pages.roundUp((long) entries / MIN_ENTRIES * DOORBELL);
        return pages.roundUp(powerOfTwo(entries + 1L) * CACHE_LINE) + doorbells;
    }

    private static long roundUp(long bytes, int unit) {
        return (bytes + unit - 1) & -unit;
    }

    private static long powerOfTwo(long atLeast) {
        return Long.highestOneBit(2 * atLeast - 1);
    }
}

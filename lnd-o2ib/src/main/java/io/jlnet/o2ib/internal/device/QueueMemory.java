package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.memory.DirectMemory;
import io.jlnet.o2ib.internal.verbs.QueuePair;

/** What a device's queues pin. These are the sizes on mlx5, which are the largest. */
final class QueueMemory {
    /** Each send slot has room for the largest header, that of a bind, besides its pieces or its inline bytes. */
    private static final int SEND_HEADER = 192;

    private static final int INLINE_HEADER = 4;
    private static final int PIECE = 16;
    private static final int CACHE_LINE = 64;

    private QueueMemory() {}

    static long ofQueuePair(QueuePair.Capacity capacity) {
        int body = Math.max(capacity.pieces() * PIECE, INLINE_HEADER + capacity.inlineBytes());
        long sends = powerOfTwo(capacity.sends() * roundUp(SEND_HEADER + body, CACHE_LINE));
        return roundUp(sends + powerOfTwo(capacity.receives()) * PIECE, DirectMemory.PAGE);
    }

    static long ofCompletionQueue(int entries) {
        return powerOfTwo(entries + 1L) * CACHE_LINE;
    }

    private static long roundUp(long bytes, int unit) {
        return (bytes + unit - 1) & -unit;
    }

    private static long powerOfTwo(long atLeast) {
        return Long.highestOneBit(2 * atLeast - 1);
    }
}

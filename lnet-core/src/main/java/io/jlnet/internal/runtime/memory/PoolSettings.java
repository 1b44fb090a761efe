package io.jlnet.internal.runtime.memory;

import io.jlnet.internal.cause.LockedMemory;
import io.jlnet.lnet.LnetException;

/**
 * How a node's buffers are managed.
 *
 * @param bytes the most that the pool may grow to; 0 to fit it to the locked-memory limit
 */
public record PoolSettings(long bytes, boolean detectLeaks) {
    public static final PoolSettings DEFAULTS = new PoolSettings(0, false);

    private static final long DEFAULT_BYTES = 256 << 20;
    /** For an interface's completion queue, its first connections and its staging slots. */
    private static final long HEADROOM = 3 << 20;

    long unpinnedBudget() {
        return bytes == 0 ? DEFAULT_BYTES : bytes;
    }

    /** Returns the pool's budget when each of that many devices pins the whole pool. */
    long pinnedBudget(int devices, long lockedMemoryLimit) throws LnetException {
        long share = lockedMemoryLimit / devices;
        if (bytes == 0) {
            return Math.min(DEFAULT_BYTES, share - Math.max(share / 4, Math.min(HEADROOM, share / 2)));
        }
        if (bytes > share - HEADROOM) {
            throw LockedMemory.tooLow(
                            "with RDMA, a buffer pool of " + (bytes >> 10)
                                    + " KiB does not fit the locked-memory limit or max_pinned_bytes",
                            (bytes + HEADROOM) * devices,
                            lockedMemoryLimit)
                    .toException();
        }
        return bytes;
    }
}

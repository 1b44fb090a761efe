package io.jlnet.internal.runtime.memory;

import io.jlnet.internal.cause.LockedMemory;
import io.jlnet.lnet.LnetException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that a node has pinned, and refuses what would pass its limit. Thread-safe. */
public final class PinBudget {
    /** A second bound, which may change. */
    public interface Ceiling {
        long bytes();

        LnetException refuse(String what);
    }

    /** Whoever pins memory charges whole pages, as the kernel does. */
    public final Pages pages;

    private final long limit;
    private final String origin;
    private final @Nullable Ceiling ceiling;
    private long used;

    /** The origin says, for error messages, where the limit comes from. Pages are 4 KiB. */
    public PinBudget(long limit, String origin) {
        this(limit, origin, null, Pages.OF_4_KIB);
    }

    public PinBudget(long limit, String origin, @Nullable Ceiling ceiling, Pages pages) {
        this.pages = pages;
        this.limit = limit;
        this.origin = origin;
        this.ceiling = ceiling;
    }

    public synchronized void reserve(long bytes, String purpose) throws LnetException {
        if (ceiling != null && ceiling.bytes() < limit && bytes > ceiling.bytes() - used) {
            throw ceiling.refuse("to pin " + (bytes >> 10) + " KiB for " + purpose);
        }
        if (bytes > limit - used) {
            throw LockedMemory.tooLow(
                            String.format(
                                    Locale.ROOT,
                                    "cannot pin %d KiB for %s: %d of %d KiB are in use (%s)",
                                    bytes >> 10,
                                    purpose,
                                    used >> 10,
                                    limit >> 10,
                                    origin),
                            used + bytes,
                            limit)
                    .toException();
        }
        used += bytes;
    }

    public synchronized void release(long bytes) {
        used -= bytes;
    }

    public synchronized long used() {
        return used;
    }

    public long limit() {
        return ceiling == null ? limit : Math.min(limit, ceiling.bytes());
    }
}

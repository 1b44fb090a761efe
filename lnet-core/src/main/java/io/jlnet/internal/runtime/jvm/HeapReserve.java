package io.jlnet.internal.runtime.jvm;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a full heap before an allocation fails. The JVM must clear a soft reference before it throws
 * {@link OutOfMemoryError}, so the work in hand gets the bytes that were held, and a thread that then finds them gone
 * waits before it begins more. One for the process, and thread-safe.
 */
public final class HeapReserve {
    public static final int PATIENCE_SECONDS = 15;

    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    private static final long LEAST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long RECHECK = TimeUnit.MILLISECONDS.toNanos(10);

    /** The error may be for want of threads or direct memory, which no wait for the heap brings. */
    private static final int MOST_RETRIES = 8;

    private static final int BYTES = bytesFor(Runtime.getRuntime().maxMemory());

    private static volatile SoftReference<byte @Nullable []> reserve = new SoftReference<>(null);
    private static volatile boolean exhausted;

    /** Let go when the heap stays full, so that nodes have the memory to fail with. */
    @SuppressWarnings("unused")
    private static byte @Nullable [] lastResort;

    private static boolean everHeld;
    private static boolean full;
    private static long fullSince;
    private static long nextAttempt;

    private HeapReserve() {}

    /** G1 allocates only in wholly free regions, which are up to a 1,024th of the heap. */
    private static int bytesFor(long heap) {
        return (int) Math.min(heap / 16, Math.max(4 << 20, Math.min(64 << 20, heap / 512)));
    }

    /** Returns at once, or after one collection. */
    public static boolean hasRoom() {
        return reserve.get() != null || restore();
    }

    /** Waits while the heap is full. Returns false once it has been so for {@link #PATIENCE_SECONDS}. */
    public static boolean awaitRoom() {
        while (!hasRoom()) {
            if (exhausted) {
                return false;
            }
            pause(RECHECK);
        }
        return true;
    }

    /** Returns whether the heap has been full for too long. */
    public static boolean isExhausted() {
        return exhausted;
    }

    /** For work that can be repeated: returns when another attempt is worth making, or else throws the error. */
    public static void awaitRetry(OutOfMemoryError error, int retries) {
        if (retries >= MOST_RETRIES || !awaitRoom()) {
            throw error;
        }
    }

    /** Sleeps without allocating, even if the thread is interrupted. */
    public static void pause(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static synchronized boolean restore() {
        if (reserve.get() != null) {
            return true;
        }
        long start = System.nanoTime();
        if (full && start - nextAttempt < 0) {
            return false;
        }
        try {
            allocate();
            full = false;
            exhausted = false;
            return true;
        } catch (OutOfMemoryError e) {
            noteFailure(start, System.nanoTime());
            return false;
        }
    }

    private static void allocate() {
        // Linking a call allocates, so those that a full heap needs are made once beforehand.
        pause(0);
        // As much again must be free, or the reserve would take back the very bytes that it gave.
        byte[] margin = new byte[everHeld ? BYTES : 0];
        try {
            if (lastResort == null) {
                lastResort = new byte[BYTES / 4];
            }
            reserve = new SoftReference<>(new byte[BYTES]);
            everHeld = true;
        } finally {
            Reference.reachabilityFence(margin);
        }
    }

    private static void noteFailure(long start, long end) {
        // After a long gap between attempts, nothing shows that the heap has been full throughout.
        if (!full || start - nextAttempt > PATIENCE) {
            fullSince = start;
        }
        full = true;
        exhausted = end - fullSince >= PATIENCE;
        if (exhausted) {
            lastResort = null;
        }
        // Each attempt costs a full collection, and those must not take all of the application's time.
        nextAttempt = end + Math.max(exhausted ? 10 * LEAST_PAUSE : LEAST_PAUSE, end - start);
    }
}

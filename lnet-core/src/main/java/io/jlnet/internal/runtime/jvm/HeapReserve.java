package io.jlnet.internal.runtime.jvm;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a full heap before an allocation fails. The JVM must clear a soft reference before it throws {@link
 * OutOfMemoryError}, so work in progress gets the reserve's bytes. A thread that finds the reserve cleared waits before
 * it starts more work. One for the process, and thread-safe.
 */
public final class HeapReserve {
    public static final int TIMEOUT_SECONDS = 15;

    private static final long TIMEOUT = TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    private static final long MIN_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long RECHECK = TimeUnit.MILLISECONDS.toNanos(10);

    /**
     * Bounded, since the error may mean a lack of threads or direct memory, which waiting for the heap does not cure.
     */
    private static final int MAX_RETRIES = 8;

    private static final int BYTES = bytesFor(Runtime.getRuntime().maxMemory());

    private static volatile SoftReference<byte @Nullable []> reserve = new SoftReference<>(null);
    private static volatile boolean exhausted;

    /** Released when the heap stays full, so that nodes have the memory to shut down. */
    @SuppressWarnings("unused")
    private static byte @Nullable [] shutdownReserve;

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

    /** Waits while the heap is full. Returns false once it has been so for {@link #TIMEOUT_SECONDS}. */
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
        if (retries >= MAX_RETRIES || !awaitRoom()) {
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
            if (shutdownReserve == null) {
                shutdownReserve = new byte[BYTES / 4];
            }
            reserve = new SoftReference<>(new byte[BYTES]);
            everHeld = true;
        } finally {
            Reference.reachabilityFence(margin);
        }
    }

    private static void noteFailure(long start, long end) {
        // After a long gap between attempts, nothing shows that the heap has been full throughout.
        if (!full || start - nextAttempt > TIMEOUT) {
            fullSince = start;
        }
        full = true;
        exhausted = end - fullSince >= TIMEOUT;
        if (exhausted) {
            shutdownReserve = null;
        }
        // Each attempt costs a full collection, and those must not take all of the application's time.
        nextAttempt = end + Math.max(exhausted ? 10 * MIN_PAUSE : MIN_PAUSE, end - start);
    }
}

package io.jlnet.internal.runtime.loop;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How long a loop has worked, by the clock on the wall. Spinning and sleeping do not count.
 *
 * @param slowSteps how many steps took {@link #SLOW_MILLIS} or more
 * @param slowNanos how long those took together
 */
public record LoopLoad(long busyNanos, long slowSteps, long slowNanos) {
    public static final int SLOW_MILLIS = 10;

    /** Written by whichever thread drives the loop. Others read it without the loop, which may be blocked. */
    public static final class Recorder {
        private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(SLOW_MILLIS);
        private static final long BETWEEN_STEPS = Long.MIN_VALUE;

        private final AtomicLong stepStart = new AtomicLong(BETWEEN_STEPS);
        private final AtomicLong busyNanos = new AtomicLong();
        private final AtomicLong slowSteps = new AtomicLong();
        private final AtomicLong slowNanos = new AtomicLong();
        private volatile long reportedStart = BETWEEN_STEPS;
        private LoopLoad lastRead = new LoopLoad(0, 0, 0);

        public void onStepStart(long now) {
            stepStart.setRelease(now);
        }

        public void onStepEnd() {
            stepStart.setRelease(BETWEEN_STEPS);
        }

        /** Returns whether a reader has seen a step as slow. Then it must be counted, even if it found no work. */
        public boolean wasReported(long start) {
            return reportedStart == start;
        }

        /** Counts a step that has ended. */
        public void count(long nanos) {
            add(busyNanos, nanos);
            if (nanos >= SLOW_NANOS) {
                add(slowSteps, 1);
                add(slowNanos, nanos);
            }
        }

        private static void add(AtomicLong total, long amount) {
            total.setRelease(total.getPlain() + amount);
        }

        /** Includes the step under way, once that is slow. No figure ever falls. */
        public synchronized LoopLoad read(long now) {
            // The totals come first, so that a step which ends meanwhile is not counted twice.
            LoopLoad ended = new LoopLoad(busyNanos.get(), slowSteps.get(), slowNanos.get());
            long start = stepStart.get();
            long blocked = start != BETWEEN_STEPS && now - start >= SLOW_NANOS ? now - start : 0;
            if (blocked > 0) {
                reportedStart = start;
            }
            lastRead = new LoopLoad(
                    Math.max(lastRead.busyNanos, ended.busyNanos + blocked),
                    Math.max(lastRead.slowSteps, ended.slowSteps + Long.signum(blocked)),
                    Math.max(lastRead.slowNanos, ended.slowNanos + blocked));
            return lastRead;
        }
    }
}

package io.jlnet.internal.runtime.loop;

import java.util.concurrent.TimeUnit;

/**
 * How long a loop has worked, by the clock on the wall. Spinning and sleeping do not count.
 *
 * @param slowSteps how many steps took {@link #SLOW_MILLIS} or more
 * @param slowNanos how long those took together
 */
public record LoopLoad(long busyNanos, long slowSteps, long slowNanos) {
    public static final int SLOW_MILLIS = 10;

    /** For whichever thread drives the loop. */
    public static final class Recorder {
        private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(SLOW_MILLIS);

        private long busyNanos;
        private long slowSteps;
        private long slowNanos;

        public void onStep(long nanos) {
            busyNanos += nanos;
            if (nanos >= SLOW_NANOS) {
                slowSteps++;
                slowNanos += nanos;
            }
        }

        public LoopLoad read() {
            return new LoopLoad(busyNanos, slowSteps, slowNanos);
        }
    }
}

package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for what happens in a guest in its own time. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private Eventually() {}

    /** Holds a teardown to the time that it is promised to take at most. */
    static void inFiveSeconds(Runnable teardown) {
        long start = System.nanoTime();
        teardown.run();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
    }

    /** Repeats assertions until they pass. */
    public static void holds(Runnable assertions) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
            }
        }
        assertions.run();
    }
}

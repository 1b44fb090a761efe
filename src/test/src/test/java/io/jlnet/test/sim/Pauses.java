package io.jlnet.test.sim;

import java.util.ArrayList;
import java.util.List;

/** When a process stands still, as under a garbage collection or SIGSTOP. */
final class Pauses {
    /** How long a loop holds its timers back afterwards. */
    private static final long GRACE = 100 * Clock.MILLI;

    private record Pause(long end, long length) {}

    private final Clock clock;
    private final List<Pause> all = new ArrayList<>();
    private long until;

    Pauses(Clock clock) {
        this.clock = clock;
    }

    void begin(long nanos) {
        all.add(new Pause(clock.now() + nanos, nanos));
        until = Math.max(until, clock.now() + nanos);
    }

    long left() {
        return until - clock.now();
    }

    /** Returns how much later than its deadline what began at a time may end. */
    long excuse(long since) {
        return all.stream()
                .filter(pause -> pause.end + GRACE >= since)
                .mapToLong(pause -> pause.length + GRACE)
                .sum();
    }
}

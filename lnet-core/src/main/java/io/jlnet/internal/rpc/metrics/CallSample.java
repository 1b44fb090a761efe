package io.jlnet.internal.rpc.metrics;

import java.util.Map;

/**
 * A reading of a {@link CallMeter}.
 *
 * @param side {@code client} or {@code server}
 * @param outcomes the calls that have ended; it has {@link #OK}, and the other outcomes that have occurred
 * @param active the calls that have begun and not ended, with those that wait or are parked
 * @param waits how long the calls that had to wait for their turn did so
 */
public record CallSample(
        String side,
        String service,
        String operation,
        Map<String, Long> outcomes,
        long active,
        long waiting,
        long parked,
        long resends,
        Histogram durations,
        Histogram waits) {
    public static final String OK = "ok";

    public long failures() {
        return durations.count() - outcomes.getOrDefault(OK, 0L);
    }
}

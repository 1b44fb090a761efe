package io.jlnet.internal.ops.selftest.load;

/**
 * How far a run has come.
 *
 * @param operations those that succeeded in the present phase, or in the measurement once that is over
 * @param nanos the time that they took
 */
public record Reading(Phase phase, long operations, long nanos) {
    static final Reading NONE = new Reading(Phase.CONNECTING, 0, 0);

    /** The parts of a run. */
    public enum Phase {
        CONNECTING,
        WARMING_UP,
        MEASURING
    }
}

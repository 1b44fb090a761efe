package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;

/**
 * Who is to send what to whom.
 *
 * @param source the one NID to send from, or {@link Nid#ANY}
 * @param plain whether nothing in the job itself may make it fail
 */
record JobSpec(Kind kind, Machine from, Nid source, Machine to, Nid target, int length, long timeout, boolean plain) {
    enum Kind {
        PUT,
        GET,
        INLINE_CALL,
        CALL,
        PULL,
        PUSH
    }

    @Override
    public String toString() {
        return kind + " of " + length + " bytes from " + (source == Nid.ANY ? from : source) + " to " + target
                + " within " + timeout / Clock.MILLI + " ms";
    }
}

package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Admission;
import io.jlnet.internal.runtime.memory.Span;
import io.jlnet.internal.runtime.reuse.Uses;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;

/** Checks and counts the transfers and match entries that callers start. Runs on the caller's thread. */
public final class CallerAdmission {
    public static final int MAX_TRANSFERS = 1 << 16;
    public static final Fault QUEUE_FULL = new Fault(Reason.QUEUE_FULL, MAX_TRANSFERS + " transfers are under way");

    private CallerAdmission() {}

    /** Marks the object as in use, counts it and retains its buffer. On a refusal, all three are undone. */
    static boolean admit(Admission admission, int reserve, Span span, boolean asSink, Uses uses) {
        uses.begin();
        boolean retained = false;
        boolean admitted = false;
        try {
            span.retain(asSink);
            retained = true;
            admitted = admission.tryEnter(reserve);
            return admitted;
        } finally {
            if (!admitted) {
                if (retained) {
                    span.release();
                }
                uses.end();
            }
        }
    }

    public static int checkPortal(int portal, int lowest) {
        if (portal < lowest || portal >= Node.PORTALS) {
            throw new IllegalArgumentException(
                    "a portal is " + lowest + " to " + (Node.PORTALS - 1) + ", not " + portal);
        }
        return portal;
    }
}

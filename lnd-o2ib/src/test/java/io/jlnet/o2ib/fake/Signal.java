package io.jlnet.o2ib.fake;

import java.util.concurrent.locks.LockSupport;

/** Tells one sleeping thread to look again. As in a native call, an interrupt does not end the wait. */
final class Signal {
    private volatile Thread sleeper;
    private volatile boolean raised;

    void raise() {
        raised = true;
        LockSupport.unpark(sleeper);
    }

    /** May return early. */
    void await(long timeoutNanos) {
        boolean interrupted = Thread.interrupted();
        sleeper = Thread.currentThread();
        if (!raised) {
            LockSupport.parkNanos(timeoutNanos);
        }
        sleeper = null;
        raised = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

package io.jlnet.o2ib.fake;

import java.util.concurrent.locks.LockSupport;

/** Tells one sleeping thread to look again. As in a native call, an interrupt does not end the wait. */
final class Signal {
    private final Runnable onRaise;
    private volatile Thread sleeper;
    private volatile boolean raised;

    Signal(Runnable onRaise) {
        this.onRaise = onRaise;
    }

    void raise() {
        onRaise.run();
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

package io.jlnet.o2ib.internal;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.runner.Threads;
import io.jlnet.o2ib.internal.control.ControlPlane;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that drives a {@link ControlPlane}. */
final class ControlThread implements ControlPlane.Stepper {
    private static final Logger LOG = LoggerFactory.getLogger(ControlThread.class);
    private static final long PAUSE_AFTER_ERROR = TimeUnit.MILLISECONDS.toNanos(100);

    private final ControlPlane control;
    private final Thread thread;
    private volatile boolean stopping;

    ControlThread(ControlPlane control) {
        this.control = control;
        this.thread = control.scheduler.threads().forNode("jlnet-rdma-control", this::run);
        thread.start();
    }

    private void run() {
        while (true) {
            try {
                HeapReserve.awaitRoom();
                boolean last = stopping;
                if (control.step() == 0) {
                    if (last) {
                        return;
                    }
                    control.verbs.awaitEvents();
                }
            } catch (RuntimeException | Error e) {
                report(e);
                if (stopping && control.scheduler.hasFailed()) {
                    return;
                }
                LockSupport.parkNanos(PAUSE_AFTER_ERROR);
            }
        }
    }

    /** An Error fails the node: it may have lost an event or a job's result, for which the loop would wait for ever. */
    private void report(Throwable thrown) {
        if (thrown instanceof Error) {
            control.scheduler.fail(thrown);
            return;
        }
        try {
            LOG.error("Exception on the RDMA control thread", thrown);
        } catch (RuntimeException | Error e) {
            control.scheduler.fail(e);
        }
    }

    @Override
    public void stop() {
        stopping = true;
        control.verbs.wakeEvents();
        Threads.join(thread);
    }
}

package io.jlnet.internal.node;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.runner.Threads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that checks a node's interfaces every second, since Java gets no link or address events. */
final class InterfaceMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(InterfaceMonitor.class);
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Iterable<OpenInterface> interfaces;
    private final RailWatch rails;
    private final EventLoop loop;
    private volatile @Nullable Thread thread;

    /** Takes a live view, which must be safe to iterate while it changes. */
    InterfaceMonitor(Iterable<OpenInterface> interfaces, RailWatch rails, EventLoop loop) {
        this.rails = rails;
        this.loop = loop;
        this.interfaces = interfaces;
    }

    /** Does nothing if it runs already. */
    void start() {
        if (thread == null) {
            Thread started = loop.threads().forNode("jlnet-interfaces", this::run);
            thread = started;
            started.start();
        }
    }

    /** Cuts the present wait short. From any thread. */
    void wake() {
        LockSupport.unpark(thread);
    }

    void stop() {
        Thread stopping = thread;
        thread = null;
        if (stopping != null) {
            LockSupport.unpark(stopping);
            Threads.join(stopping);
        }
    }

    private void run() {
        while (thread != null) {
            Thread.interrupted();
            LockSupport.parkNanos(PERIOD_NANOS);
            try {
                if (loop.requireHeap()) {
                    inspectAll();
                }
            } catch (OutOfMemoryError e) {
                // The next round waits for the heap.
            } catch (RuntimeException | Error e) {
                loop.fail(e);
            }
        }
    }

    private void inspectAll() {
        for (OpenInterface open : interfaces) {
            try {
                open.inspect();
            } catch (RuntimeException e) {
                LOG.error("Could not inspect {}", open.local.nid(), e);
            }
        }
        try {
            rails.inspect();
        } catch (RuntimeException e) {
            LOG.error("Could not inspect the host's routes", e);
        }
    }
}

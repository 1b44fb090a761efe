package io.jlnet.internal.runtime.runner;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.internal.runtime.loop.Scheduler;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A thread that sleeps in one poller while the loop sleeps in another, and does nothing but wake the loop. */
final class Watcher {
    private static final long LONG_WAIT = TimeUnit.HOURS.toNanos(1);
    private static final long PAUSE_AFTER_ERROR = TimeUnit.MILLISECONDS.toNanos(10);

    private final Poller poller;
    private final Runnable wakeLoop;
    private final Scheduler loop;
    private final Thread thread;
    private volatile boolean wanted;
    private volatile boolean stopped;

    Watcher(Poller poller, Runnable wakeLoop, Scheduler loop) {
        this.loop = loop;
        this.poller = poller;
        this.wakeLoop = wakeLoop;
        this.thread = loop.threads().forNode("jlnet-watcher", this::run);
        thread.start();
    }

    /** Asks for one wake-up, at the poller's next event. */
    void watch() {
        if (!wanted) {
            wanted = true;
            LockSupport.unpark(thread);
        }
    }

    void stop() {
        stopped = true;
        poller.wake();
        LockSupport.unpark(thread);
        Threads.join(thread);
    }

    private void await() {
        try {
            poller.await(LONG_WAIT);
        } catch (OutOfMemoryError e) {
            // A wait handles no event, so nothing is lost.
            HeapReserve.pause(PAUSE_AFTER_ERROR);
        } catch (RuntimeException | Error e) {
            loop.fail(e);
            HeapReserve.pause(PAUSE_AFTER_ERROR);
        }
    }

    private void run() {
        while (!stopped) {
            if (wanted) {
                await();
                wanted = false;
                wakeLoop.run();
            } else {
                LockSupport.park(this);
            }
        }
    }
}

package io.jlnet.internal.runtime.runner;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Poller;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Puts a loop to sleep on all its pollers at once, without ever losing a wake-up. */
final class Sleeper {
    private final EventLoop loop;
    private final List<Poller> pollers = new ArrayList<>();
    private final List<Watcher> watchers = new ArrayList<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private volatile @Nullable Thread thread;
    // Changed under the lock, so that no waker can reach a poller that has been removed and closed.
    private @Nullable Poller awaited;

    Sleeper(EventLoop loop) {
        this.loop = loop;
        loop.wakeWith(this::wake);
    }

    void add(Poller poller) {
        loop.addPoller(poller);
        pollers.add(poller.canBeWatched() ? pollers.size() : 0, poller);
        assignWatchers();
    }

    void remove(Poller poller) {
        loop.removePoller(poller);
        pollers.remove(poller);
        assignWatchers();
    }

    /** Once the loop has ended. */
    void clear() {
        pollers.clear();
        assignWatchers();
    }

    private void assignWatchers() {
        watchers.forEach(Watcher::stop);
        watchers.clear();
        synchronized (this) {
            awaited = pollers.isEmpty() ? null : pollers.get(0);
        }
        try {
            pollers.stream().skip(1).forEach(poller -> watchers.add(new Watcher(poller, this::wake, loop)));
        } catch (RejectedExecutionException e) {
            // The loop would sleep through the events of a poller that nothing watches.
            loop.fail(e);
            throw e;
        }
    }

    /** Sleeps until there may be work, and no longer than given. */
    void sleep(long maxNanos) {
        thread = Thread.currentThread();
        // Set first, so that an event which the checks below miss sees the flag and wakes the loop.
        asleep.set(true);
        try {
            if (loop.planSleep() > 0 && armAll()) {
                await(Math.min(maxNanos, loop.planSleep()));
            }
        } finally {
            asleep.set(false);
        }
    }

    /** See {@link Poller#isInBulk}. */
    boolean isInBulk() {
        for (int i = 0; i < pollers.size(); i++) {
            if (pollers.get(i).isInBulk()) {
                return true;
            }
        }
        return false;
    }

    private boolean armAll() {
        for (int i = 0; i < pollers.size(); i++) {
            if (!pollers.get(i).arm()) {
                return false;
            }
        }
        for (int i = 0; i < watchers.size(); i++) {
            watchers.get(i).watch();
        }
        return true;
    }

    private void await(long nanos) {
        if (nanos <= 0) {
            return;
        }
        if (pollers.isEmpty()) {
            LockSupport.parkNanos(this, nanos);
        } else {
            pollers.get(0).await(nanos);
        }
    }

    private void wake() {
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            synchronized (this) {
                if (awaited == null) {
                    LockSupport.unpark(thread);
                } else {
                    awaited.wake();
                }
            }
        }
    }
}

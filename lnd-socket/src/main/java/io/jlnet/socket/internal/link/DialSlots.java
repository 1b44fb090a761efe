package io.jlnet.socket.internal.link;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.loop.Timer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Limits a link's dials in progress. While others wait for a slot, a dial that hangs is evicted. */
final class DialSlots {
    static final int COUNT = 512;

    /** Long enough to tell an absent host from a firewall. */
    private static final long EVICT_AFTER = TimeUnit.SECONDS.toNanos(5);

    private final Scheduler scheduler;
    private final LinkedQueue<Task> waiting = new LinkedQueue<>();
    private final Timer eviction = new Timer(this::evict);

    /** Each dial's cancel action and start time, oldest first. */
    private final Map<Runnable, Long> taken = new LinkedHashMap<>();

    DialSlots(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /**
     * Takes a slot, or else arranges for the task to run when one is free. That task must call {@link #offer}.
     *
     * @param giveUp ends the dial, which releases the slot
     */
    boolean tryTake(Task retry, Runnable giveUp) {
        if (taken.size() < COUNT) {
            taken.put(giveUp, scheduler.now());
            return true;
        }
        if (!retry.isQueued()) {
            waiting.add(retry);
        }
        if (!eviction.isSet()) {
            scheduler.schedule(eviction, 0);
        }
        return false;
    }

    private void evict() {
        while (!waiting.isEmpty() && !taken.isEmpty()) {
            Map.Entry<Runnable, Long> oldest = taken.entrySet().iterator().next();
            long left = oldest.getValue() + EVICT_AFTER - scheduler.now();
            if (left > 0) {
                scheduler.schedule(eviction, left);
                return;
            }
            oldest.getKey().run();
        }
        if (!waiting.isEmpty()) {
            scheduler.schedule(eviction, EVICT_AFTER);
        }
    }

    void release(Runnable giveUp) {
        taken.remove(giveUp);
        offer();
    }

    /** Offers a free slot to the next waiter, which may no longer need it. */
    void offer() {
        Task next = taken.size() < COUNT ? waiting.poll() : null;
        if (next != null) {
            scheduler.atEndOfStep(next);
        }
        if (waiting.isEmpty()) {
            scheduler.cancel(eviction);
        }
    }
}

package io.jlnet.socket.internal.link;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.loop.Scheduler;
import io.jlnet.internal.loop.Task;

/** Caps a link's dials in progress. */
final class DialSlots {
    static final int COUNT = 512;

    private final Scheduler scheduler;
    private final LinkedQueue<Task> waiting = new LinkedQueue<>();
    private int free = COUNT;

    DialSlots(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Takes a slot, or else arranges for the task to run when one is free. That task must call {@link #offer}. */
    boolean tryTake(Task retry) {
        if (free > 0) {
            free--;
            return true;
        }
        if (!retry.isQueued()) {
            waiting.add(retry);
        }
        return false;
    }

    void release() {
        free++;
        offer();
    }

    /** Offers a free slot to the next in line, who may no longer want it. */
    void offer() {
        Task next = free > 0 ? waiting.poll() : null;
        if (next != null) {
            scheduler.atEndOfStep(next);
        }
    }
}

package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/** A loop's {@link Pending} futures. Thread-safe. */
public final class PendingList {
    private final LinkedQueue<Pending> queue = new LinkedQueue<>();
    private @Nullable Exception failure;

    PendingList() {}

    void add(Pending pending) {
        Exception why;
        synchronized (this) {
            why = failure;
            if (why == null && !pending.settled) {
                queue.add(pending);
            }
        }
        if (why != null) {
            pending.abandon(why);
        }
    }

    synchronized void remove(Pending pending) {
        pending.settled = true;
        queue.remove(pending);
    }

    /** Ends all that are listed, now or later. If it throws, another call goes on where this one stopped. */
    public void abandonAll(Exception why) {
        for (Pending next; (next = first(why)) != null; ) {
            next.abandon(why);
            remove(next);
        }
    }

    private synchronized @Nullable Pending first(Exception why) {
        failure = why;
        return queue.peek();
    }
}

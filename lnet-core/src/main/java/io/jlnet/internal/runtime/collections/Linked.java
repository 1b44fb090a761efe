package io.jlnet.internal.runtime.collections;

import org.jspecify.annotations.Nullable;

/** Something that can stand in one {@link LinkedQueue} at a time, so that queueing it allocates nothing. */
public abstract class Linked<T extends Linked<T>> {
    @Nullable
    T previous;

    @Nullable
    T next;

    @Nullable
    LinkedQueue<T> queue;

    public final boolean isQueued() {
        return queue != null;
    }

    /** Returns what stands ahead of this in its queue. */
    public final @Nullable T previous() {
        return previous;
    }

    /** Returns what stands behind this in its queue. */
    public final @Nullable T next() {
        return next;
    }
}

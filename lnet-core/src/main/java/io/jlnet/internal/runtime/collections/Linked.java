package io.jlnet.internal.runtime.collections;

import org.jspecify.annotations.Nullable;

/** An element that can be in one {@link LinkedQueue} at a time, so that queueing it allocates nothing. */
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

    /** Returns the element ahead of this in its queue. */
    public final @Nullable T previous() {
        return previous;
    }

    /** Returns the element behind this in its queue. */
    public final @Nullable T next() {
        return next;
    }
}

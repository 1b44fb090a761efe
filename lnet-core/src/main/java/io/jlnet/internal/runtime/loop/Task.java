package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.Linked;

/** A reusable piece of deferred work. */
public final class Task extends Linked<Task> {
    final Runnable action;

    public Task(Runnable action) {
        this.action = action;
    }
}

package io.jlnet.internal.loop;

import io.jlnet.internal.collect.Linked;

/** A reusable piece of deferred work. */
public final class Task extends Linked<Task> {
    final Runnable action;

    public Task(Runnable action) {
        this.action = action;
    }
}

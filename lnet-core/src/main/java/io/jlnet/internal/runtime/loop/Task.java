package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.Linked;

/** A reusable piece of deferred work. One that runs for every message extends this, which saves an interface call. */
public abstract class Task extends Linked<Task> {
    public static Task of(Runnable action) {
        return new Task() {
            @Override
            protected void run() {
                action.run();
            }
        };
    }

    protected abstract void run();
}

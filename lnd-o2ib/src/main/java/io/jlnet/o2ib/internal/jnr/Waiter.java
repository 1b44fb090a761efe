package io.jlnet.o2ib.internal.jnr;

import io.jlnet.o2ib.internal.jnr.bound.Shim;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.concurrent.atomic.AtomicInteger;

/** An epoll set to sleep on. Waiting and waking may race with closing, so the last user frees it. */
final class Waiter {
    private static final int CLOSED = Integer.MIN_VALUE;

    final long handle;

    private final Shim shim;
    private final AtomicInteger users = new AtomicInteger();

    Waiter(Libraries libraries) throws VerbsException {
        shim = libraries.shim;
        long[] out = new long[1];
        libraries.check("epoll_create", shim.jl_create_waiter(out));
        handle = out[0];
    }

    void await(long timeoutNanos) {
        if (enter()) {
            shim.jl_await(handle, timeoutNanos);
            leave();
        }
    }

    void wake() {
        if (enter()) {
            shim.jl_wake(handle);
            leave();
        }
    }

    void close() {
        if (enter()) {
            users.updateAndGet(count -> count | CLOSED);
            shim.jl_wake(handle);
            leave();
        }
    }

    private boolean enter() {
        return users.getAndUpdate(count -> count < 0 ? count : count + 1) >= 0;
    }

    private void leave() {
        if (users.decrementAndGet() == CLOSED) {
            shim.jl_destroy_waiter(handle);
        }
    }
}

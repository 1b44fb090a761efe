package io.jlnet.internal.runtime.jvm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Bounds the heap that one kind of use takes at once. Reservations are granted in order. Thread-safe. */
public final class HeapBudget {
    /** A reservation above this is granted only alone. */
    public final long capacity;

    private final ArrayDeque<Reservation> waiting = new ArrayDeque<>();
    private long used;

    public HeapBudget(long capacity) {
        this.capacity = capacity;
    }

    /** The caller must release the result, whether or not it was granted. */
    public Reservation reserve(long bytes) {
        Reservation reservation = new Reservation(bytes);
        synchronized (this) {
            waiting.add(reservation);
        }
        grant();
        return reservation;
    }

    public synchronized long used() {
        return used;
    }

    private void grant() {
        List<Reservation> granted = new ArrayList<>();
        synchronized (this) {
            while (!waiting.isEmpty() && (used == 0 || used + waiting.element().bytes <= capacity)) {
                Reservation next = waiting.remove();
                next.counted = true;
                used += next.bytes;
                granted.add(next);
            }
        }
        granted.forEach(each -> each.granted.complete(true));
    }

    /** A part of the budget, or a place in the queue for it. */
    public final class Reservation {
        /** Completes on any thread; with false if it is released first. */
        public final CompletableFuture<Boolean> granted = new CompletableFuture<>();

        private final long bytes;
        private boolean counted;

        private Reservation(long bytes) {
            this.bytes = bytes;
        }

        /** May be repeated. */
        public void release() {
            synchronized (HeapBudget.this) {
                waiting.remove(this);
                used -= counted ? bytes : 0;
                counted = false;
            }
            granted.complete(false);
            grant();
        }
    }
}

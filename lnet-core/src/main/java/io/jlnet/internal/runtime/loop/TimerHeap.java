package io.jlnet.internal.runtime.loop;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The timers that are set, earliest first. Most are cancelled soon, so they are sorted only once one may be due, or the
 * loop wants to sleep. Most of the others come in the order of their deadlines, and cost only a place in a queue. One
 * moves to the heap when an earlier one comes after it.
 */
final class TimerHeap {
    private final List<Timer> heap = new ArrayList<>();
    private final LinkedQueue<Timer> inOrder = new LinkedQueue<>();

    private final LinkedQueue<Timer> unsorted = new LinkedQueue<>();

    /** No unsorted timer is due before this. */
    private long unsortedFrom;

    @Nullable
    Timer earliest() {
        sort();
        return earliestSorted();
    }

    /** Returns the earliest timer if that is due, and otherwise any or none. */
    @Nullable
    Timer earliestIfDue(long now) {
        return unsortedFrom - now <= 0 ? earliest() : earliestSorted();
    }

    private @Nullable Timer earliestSorted() {
        Timer first = inOrder.peek();
        return heap.isEmpty() || (first != null && isBefore(first, heap.get(0))) ? first : heap.get(0);
    }

    void set(Timer timer, long deadline) {
        remove(timer);
        timer.deadline = deadline;
        if (unsorted.isEmpty() || deadline - unsortedFrom < 0) {
            unsortedFrom = deadline;
        }
        unsorted.add(timer);
    }

    private void sort() {
        for (Timer timer; (timer = unsorted.poll()) != null; ) {
            insert(timer);
        }
    }

    private void insert(Timer timer) {
        for (Timer last; (last = inOrder.peekLast()) != null && isBefore(timer, last); ) {
            inOrder.remove(last);
            heap.add(last);
            sift(last, heap.size() - 1);
        }
        inOrder.add(timer);
    }

    void remove(Timer timer) {
        if (LinkedQueue.unlink(timer) || !timer.isSet()) {
            return;
        }
        Timer last = heap.remove(heap.size() - 1);
        if (last != timer) {
            sift(last, timer.heapIndex);
        }
        timer.heapIndex = -1;
    }

    private void sift(Timer timer, int start) {
        int index = start;
        while (index > 0 && isBefore(timer, heap.get((index - 1) / 2))) {
            place(heap.get((index - 1) / 2), index);
            index = (index - 1) / 2;
        }
        for (int child = 2 * index + 1; child < heap.size(); child = 2 * index + 1) {
            if (child + 1 < heap.size() && isBefore(heap.get(child + 1), heap.get(child))) {
                child++;
            }
            if (!isBefore(heap.get(child), timer)) {
                break;
            }
            place(heap.get(child), index);
            index = child;
        }
        place(timer, index);
    }

    private void place(Timer timer, int index) {
        heap.set(index, timer);
        timer.heapIndex = index;
    }

    private static boolean isBefore(Timer first, Timer second) {
        return first.deadline - second.deadline < 0;
    }
}

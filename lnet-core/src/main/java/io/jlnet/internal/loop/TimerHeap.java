package io.jlnet.internal.loop;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The timers that are set, earliest first. */
final class TimerHeap {
    private final List<Timer> heap = new ArrayList<>();

    @Nullable
    Timer earliest() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    void set(Timer timer, long deadline) {
        timer.deadline = deadline;
        if (!timer.isSet()) {
            timer.heapIndex = heap.size();
            heap.add(timer);
        }
        settle(timer, timer.heapIndex);
    }

    void remove(Timer timer) {
        if (!timer.isSet()) {
            return;
        }
        Timer last = heap.remove(heap.size() - 1);
        if (last != timer) {
            settle(last, timer.heapIndex);
        }
        timer.heapIndex = -1;
    }

    private void settle(Timer timer, int start) {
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

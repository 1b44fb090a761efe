package io.jlnet.internal.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimerHeapTest {
    @ParameterizedTest
    @ValueSource(longs = {0, -500, Long.MAX_VALUE - 500})
    void alwaysKnowsTheEarliest(long epoch) {
        Random random = new Random(epoch);
        TimerHeap heap = new TimerHeap();
        List<Timer> timers =
                Stream.generate(() -> new Timer(() -> {})).limit(50).toList();
        Map<Timer, Integer> model = new HashMap<>();
        for (int i = 0; i < 5000; i++) {
            int choice = random.nextInt(5);
            Timer timer = choice == 0 && !model.isEmpty() ? heap.earliest() : timers.get(random.nextInt(50));
            if (choice < 2) {
                heap.remove(timer);
                model.remove(timer);
            } else {
                model.put(timer, random.nextInt(1000));
                heap.set(timer, epoch + model.get(timer));
            }
            assertThat(timer.isSet()).isEqualTo(model.containsKey(timer));
            assertThat(model.get(heap.earliest())).isEqualTo(model.isEmpty() ? null : Collections.min(model.values()));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -500, Long.MAX_VALUE - 500})
    void givesTheDueTimersInOrderToALoopThatNeverSleeps(long epoch) {
        Random random = new Random(epoch);
        TimerHeap heap = new TimerHeap();
        List<Timer> timers =
                Stream.generate(() -> new Timer(() -> {})).limit(50).toList();
        Map<Timer, Integer> model = new HashMap<>();
        for (int now = 0; now < 2000; now += random.nextInt(4)) {
            Timer changed = timers.get(random.nextInt(50));
            if (random.nextInt(3) == 0) {
                heap.remove(changed);
                model.remove(changed);
            } else {
                model.put(changed, now + random.nextInt(100));
                heap.set(changed, epoch + model.get(changed));
            }
            for (Timer due; (due = heap.earliestIfDue(epoch + now)) != null && model.get(due) <= now; ) {
                assertThat(model.get(due)).isEqualTo(Collections.min(model.values()));
                heap.remove(due);
                model.remove(due);
            }
            assertThat(model.values().stream().min(Integer::compare).orElse(Integer.MAX_VALUE))
                    .isGreaterThan(now);
        }
    }
}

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
}

package io.jlnet.internal.runtime.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongMapTest {
    @ParameterizedTest
    @ValueSource(ints = {4, 20, 3000})
    void behavesAsAHashMap(int keyCount) {
        Random random = new Random(keyCount);
        long[] keys = random.longs(keyCount).toArray();
        keys[0] = 0;
        LongMap<Integer> map = new LongMap<>();
        Map<Long, Integer> model = new HashMap<>();
        for (int i = 0; i < 30_000; i++) {
            long key = keys[random.nextInt(keyCount)];
            assertThat(map.get(key)).isEqualTo(model.get(key));
            if (random.nextBoolean()) {
                map.put(key, i);
                model.put(key, i);
            } else {
                map.remove(key);
                model.remove(key);
            }
            assertThat(map.size()).isEqualTo(model.size());
        }
        assertThat(map.values()).containsExactlyInAnyOrderElementsOf(model.values());
    }
}

package io.jlnet.internal.ops.selftest.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HistogramTest {
    @Test
    void percentilesAreWithinHalfAPercent() {
        Random random = new Random(1);
        Histogram histogram = new Histogram();
        long[] times = random.doubles(10_000)
                .mapToLong(chance -> (long) Math.pow(10, 12 * chance))
                .sorted()
                .toArray();
        Arrays.stream(times).forEach(histogram::record);
        for (int share = 1; share <= 1000; share++) {
            long exact = times[10 * share - 1];
            assertThat(histogram.permille(share)).isBetween(exact - exact / 200, exact + exact / 200);
        }
        assertThat(List.of(histogram.min(), histogram.max())).containsExactly(times[0], times[times.length - 1]);
        assertThat(histogram.countBelow(100))
                .isEqualTo(Arrays.stream(times).filter(time -> time < 100).count());
    }

    @Test
    void noTimesAndAbsurdOnes() {
        Histogram histogram = new Histogram();
        assertThat(List.of(histogram.min(), histogram.permille(500), histogram.max()))
                .containsOnly(0L);
        histogram.record(-1);
        histogram.record(Long.MAX_VALUE);
        assertThat(histogram.countBelow(1)).isOne();
        assertThat(histogram.permille(999)).isGreaterThan(TimeUnit.HOURS.toNanos(1));
    }
}

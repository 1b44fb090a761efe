package io.jlnet.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final Random random = new Random(1);

    @Test
    void delaysDoubleUpToTheLimitAndStartAgainAfterAReset() {
        Backoff backoff = new Backoff(40, 200, (nanos, unused) -> nanos);
        assertThat(LongStream.range(0, 100).map(i -> backoff.next(random) / 1_000_000))
                .startsWith(40L, 80L, 160L, 200L)
                .isSorted()
                .endsWith(200L);
        backoff.reset();
        assertThat(backoff.next(random)).isEqualTo(40_000_000);
    }

    @Test
    void eachJitterCoversItsRange() {
        assertThat(LongStream.range(0, 200).map(i -> Backoff.jitterBelow(8, random)))
                .containsOnly(5L, 6L, 7L, 8L);
        assertThat(LongStream.range(0, 200).map(i -> Backoff.jitterAround(4, random)))
                .containsOnly(2L, 3L, 4L, 5L);
    }
}

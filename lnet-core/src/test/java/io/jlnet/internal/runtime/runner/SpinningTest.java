package io.jlnet.internal.runtime.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpinningTest {
    private final Spinning spinning = new Spinning();
    private long now = Long.MAX_VALUE - Spinning.NANOS;

    /** Idles until work comes after a time, and returns whether the loop began by spinning. */
    private boolean idleFor(long nanos) {
        boolean spun = spinning.onIdle(now);
        now += nanos;
        if (spun) {
            assertThat(spinning.onIdle(now)).isEqualTo(nanos < Spinning.NANOS);
        }
        spinning.onWork();
        return spun;
    }

    @Test
    void spinsEverMoreRarelyWhileItIsInVainAndAlwaysOnceItPays() {
        List<Integer> spins = IntStream.range(0, 1000)
                .filter(i -> idleFor(Spinning.NANOS))
                .boxed()
                .toList();
        assertThat(spins).containsExactly(0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 768);

        long skipped = IntStream.range(0, 1000).takeWhile(i -> !idleFor(1)).count();

        assertThat(skipped).isLessThanOrEqualTo(Spinning.MAX_SLEEPS);
        assertThat(IntStream.range(0, 100).allMatch(i -> idleFor(1))).isTrue();
    }
}

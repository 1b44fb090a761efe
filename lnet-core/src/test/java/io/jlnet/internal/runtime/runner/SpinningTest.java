package io.jlnet.internal.runtime.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpinningTest {
    private static final long TIME_SLICE = 3_000_000;

    private long now = Long.MAX_VALUE - Spinning.NANOS;
    private final Spinning spinning = new Spinning(now);

    /** Idles in turns of a given length until work comes, and returns how many it spun. */
    private int idle(int turns, long nanos) {
        int spun = 0;
        while (spun < turns && spinning.onIdle(now + spun * nanos)) {
            spun++;
        }
        now += turns * nanos;
        spinning.onWork(now);
        return spun;
    }

    @Test
    void spinsEverMoreRarelyWhileItIsInVainAndAlwaysOnceItPays() {
        List<Integer> spins = IntStream.range(0, 1000)
                .filter(i -> idle(1000, 1000) > 0)
                .boxed()
                .toList();
        assertThat(spins).containsExactly(0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 768);

        long skipped = IntStream.range(0, 1000).takeWhile(i -> idle(1, 1) == 0).count();

        assertThat(skipped).isLessThanOrEqualTo(Spinning.MAX_SLEEPS);
        assertThat(IntStream.range(0, 100).allMatch(i -> idle(1, 1) == 1)).isTrue();
    }

    @Test
    void spendsABoundedTimeOfItsOwn() {
        assertThat(idle(1000, 1000)).isEqualTo(60);
    }

    @Test
    void doesNotCountTheTimeInWhichOtherThreadsRun() {
        assertThat(idle(10, 40_000)).isEqualTo(10);
    }

    @Test
    void yieldsInEveryTurnOnlyWhileOtherThreadsHandItWork() {
        assertThat(IntStream.range(0, 320).filter(i -> spinning.yields(Spinning.SHARED - 1)))
                .hasSize(320);
        assertThat(IntStream.range(0, 320).filter(i -> spinning.yields(Spinning.SHARED)))
                .hasSize(10);
    }

    @Test
    void losesLittleTimeToAThreadThatComputes() {
        long start = now;
        long lost = 0;
        for (int message = 0; message < 200_000; message++) {
            boolean yields = spinning.onIdle(now);
            lost += yields ? TIME_SLICE : 0;
            now += yields ? TIME_SLICE : 50_000;
            spinning.onWork(now);
        }

        assertThat((double) lost / (now - start)).isBetween(0.001, 0.02);
    }

    @Test
    void spinsAgainSoonAfterOnePause() {
        for (int pause = 0; pause < 20; pause++) {
            assertThat(idle(1, TIME_SLICE)).isOne();
            assertThat(idle(1, 1)).isZero();
            now += TIME_SLICE;
            assertThat(idle(1, 1)).isOne();
            now += 1_000_000_000;
        }
    }
}

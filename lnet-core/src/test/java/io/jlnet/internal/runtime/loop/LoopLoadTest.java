package io.jlnet.internal.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.Progress;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoopLoadTest {
    private static final long SLOW = TimeUnit.MILLISECONDS.toNanos(2 * LoopLoad.SLOW_MILLIS);

    @ParameterizedTest
    @EnumSource(Progress.class)
    void aTaskThatBlocksIsASlowStep(Progress progress) {
        long start = System.nanoTime();
        LoopRunner runner = new LoopRunner(progress, NodeThreads.DEFAULT);
        runner.start(new LoopRunner.FailureHandler() {
            @Override
            public void onFailure() {}

            @Override
            public void afterCrash() {}
        });
        runner.run(() -> {
            for (long end = System.nanoTime() + SLOW; System.nanoTime() - end < 0; ) {
                Thread.onSpinWait();
            }
        });
        // The step that ran it has ended once another has begun.
        runner.run(() -> {});
        LoopLoad load = runner.load();
        runner.stop();

        assertThat(load.slowSteps()).isPositive();
        assertThat(load.slowNanos()).isBetween(SLOW, load.busyNanos());
        assertThat(load.busyNanos()).isLessThan(System.nanoTime() - start);
    }
}

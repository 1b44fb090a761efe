package io.jlnet.internal.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.Progress;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoopLoadTest {
    private static final long SLOW = TimeUnit.MILLISECONDS.toNanos(2 * LoopLoad.SLOW_MILLIS);

    @Test
    void aStepCountsOnceFromWhenItIsSlow() {
        LoopLoad.Recorder recorder = new LoopLoad.Recorder();
        recorder.onStepStart(100);
        assertThat(recorder.read(200)).isEqualTo(new LoopLoad(0, 0, 0));
        assertThat(recorder.wasReported(100)).isFalse();
        assertThat(recorder.read(100 + SLOW)).isEqualTo(new LoopLoad(SLOW, 1, SLOW));
        assertThat(recorder.wasReported(100)).isTrue();

        recorder.onStepEnd();
        assertThat(recorder.read(2 * SLOW)).as("before it is counted").isEqualTo(new LoopLoad(SLOW, 1, SLOW));
        recorder.count(3 * SLOW);
        assertThat(recorder.read(9 * SLOW)).isEqualTo(new LoopLoad(3 * SLOW, 1, 3 * SLOW));
    }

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

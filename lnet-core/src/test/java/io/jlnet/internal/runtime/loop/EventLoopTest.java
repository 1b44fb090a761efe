package io.jlnet.internal.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventLoopTest {
    private static final long MS = 1_000_000;

    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    private final List<String> ran = new ArrayList<>();
    private final Timer timer = new Timer(() -> ran.add("timer"));

    @Test
    void runsTheInboxTimersCallbacksAndFlushesInThatOrderAndEachTaskOnce() {
        Task flush = Task.of(() -> ran.add("flush"));
        loop.atEndOfStep(flush);
        loop.atEndOfStep(flush);
        loop.callBack(Task.of(() -> ran.add("callback")));
        loop.schedule(timer, 0);
        loop.dispatch(() -> loop.dispatch(() -> ran.add("inbox")));
        assertThat(loop.planSleep()).isZero();
        loop.step(0);
        assertThat(ran).containsExactly("inbox", "timer", "callback", "flush");
    }

    @Test
    void aStepIsBoundedAndOutlivesAnException() {
        loop.execute(() -> {
            throw new IllegalStateException("expected by the test");
        });
        IntStream.range(0, 5000).forEach(i -> loop.execute(() -> ran.add("action")));
        loop.step(0);
        assertThat(ran).hasSizeBetween(1, 4999);
        assertThat(loop.exceptions()).isOne();
    }

    @Test
    void anErrorFailsTheLoopOnlyIfJlnetsOwnCodeThrewIt() {
        Error error = new AssertionError("expected by the test");
        loop.onFailure(() -> {});
        loop.report(error, new Object());
        assertThat(loop.failure()).isNull();
        loop.report(error, timer);
        assertThat(loop.failure()).isSameAs(error);
    }

    @Test
    void aPlannedSleepIsNoPause() {
        loop.schedule(timer, 5000 * MS);
        loop.step(loop.planSleep());
        assertThat(ran).containsExactly("timer");
    }

    @Test
    void timersWaitForAGraceAfterAPause() {
        loop.schedule(timer, 10 * MS);
        loop.step(2000 * MS);
        assertThat(loop.planSleep()).isEqualTo(100 * MS);
        loop.step(2099 * MS);
        assertThat(ran).isEmpty();
        loop.step(2100 * MS);
        assertThat(ran).containsExactly("timer");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoopThatIsAlwaysLateStillExpiresTimers(boolean sleeps) {
        loop.schedule(timer, 10 * MS);
        for (int i = 0; i < 2; i++) {
            loop.step(loop.now() + (sleeps ? loop.planSleep() : 0) + 600 * MS);
        }
        assertThat(ran).containsExactly("timer");
    }

    @Test
    void callbacksDoNotPileUpButAChainOfThemEndsTheStep() {
        IntStream.range(0, 5000).forEach(i -> loop.callBack(Task.of(() -> ran.add("callback"))));
        Task[] endless = new Task[1];
        endless[0] = Task.of(() -> loop.callBack(endless[0]));
        loop.callBack(endless[0]);
        loop.step(0);
        assertThat(ran).hasSize(5000);
    }
}

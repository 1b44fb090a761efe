package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoopTest extends TwoNodes {
    @ParameterizedTest
    @EnumSource
    void tasksRunInOrderAndAllBeforeTheCloseReturns(Progress mode) throws LnetException {
        start(node -> node.progress(mode));
        List<Integer> order = new ArrayList<>();
        IntStream.range(0, 5000).forEach(i -> near.loop().execute(() -> order.add(i)));
        near.close();
        assertThat(order).isEqualTo(IntStream.range(0, 5000).boxed().toList());
    }

    @ParameterizedTest
    @EnumSource
    void anAlarmRingsOnceAtItsLastSetting(Progress mode) throws LnetException {
        start(node -> node.progress(mode));
        Loop loop = near.loop();
        List<String> rung = new ArrayList<>();
        CompletableFuture<Long> end = loop.newFuture();
        long start = onLoop(() -> {
            Alarm moved = loop.newAlarm(() -> rung.add("moved"));
            moved.set(Long.MAX_VALUE);
            moved.set(2_000_000);
            Alarm cancelled = loop.newAlarm(() -> rung.add("cancelled"));
            cancelled.set(0);
            cancelled.cancel();
            loop.newAlarm(() -> rung.add("never")).set(Long.MAX_VALUE);
            loop.newAlarm(() -> rung.add("overdue")).set(Long.MIN_VALUE);
            loop.newAlarm(() -> end.complete(loop.nanoTime())).set(10_000_000);
            return loop.nanoTime();
        });
        assertThat(end.join() - start).isGreaterThanOrEqualTo(10_000_000);
        assertThat(rung).containsExactly("overdue", "moved");
    }

    @ParameterizedTest
    @EnumSource
    void continuationsMayWaitForMoreFuturesThanThereAreWorkers(Progress mode) throws Exception {
        start(node -> node.progress(mode));
        int waiters = Runtime.getRuntime().availableProcessors() + 8;
        AtomicInteger waiting = new AtomicInteger();
        CompletableFuture<Boolean> allWait = near.loop().newFuture();
        Supplier<Long> waiter = () -> {
            if (waiting.incrementAndGet() == waiters) {
                allWait.complete(true);
            }
            allWait.join();
            return answered().put().join();
        };
        for (Future<Long> each : Stream.generate(() -> CompletableFuture.supplyAsync(waiter, near.executor()))
                .limit(waiters)
                .toList()) {
            assertThat(each.get(20, TimeUnit.SECONDS)).isZero();
        }
    }

    @Test
    void aCallerDrivenNodeMovesOnlyWhenPolled() throws LnetException {
        start(node -> node.progress(Progress.CALLER));
        AtomicReference<Thread> ranOn = new AtomicReference<>();
        near.loop().execute(() -> ranOn.set(Thread.currentThread()));
        assertThat(reasonOf(far.ping(NEAR, Duration.ofMillis(20)))).isEqualTo(Reason.TIMED_OUT);
        assertThat(ranOn).hasValue(null);
        assertThat(near.loop().poll(Duration.ZERO)).isTrue();
        assertThat(ranOn).hasValue(Thread.currentThread());
        assertThatThrownBy(() -> unanswered().put().get(10, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void anInterruptedThreadDoesNotWaitInPoll() throws LnetException {
        start(node -> node.progress(Progress.CALLER));
        Thread.currentThread().interrupt();
        for (int i = 0; i < 10; i++) {
            near.loop().poll(LONG);
        }
        assertThat(Thread.interrupted()).isTrue();
    }
}

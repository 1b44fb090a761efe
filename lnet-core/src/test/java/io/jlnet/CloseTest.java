package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CloseTest extends TwoNodes {
    @ParameterizedTest
    @EnumSource
    void aDrainLetsTransfersFinishAndEndsWithThem(Progress mode) throws LnetException {
        start(node -> node.progress(mode).drainTime(LONG));
        network.delay(Duration.ofMillis(20));
        CompletableFuture<Long> put =
                answered().buffer(near.buffers().wrap(ByteBuffer.allocate(7))).put();
        near.close();
        assertThat(put.join()).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource
    void whatOutlastsTheDrainFails(Progress mode) throws LnetException {
        start(node -> node.progress(mode).drainTime(Duration.ofMillis(10)));
        network.partition(NEAR, FAR);
        Transfer transfer = answered();
        List<CompletableFuture<?>> stuck = List.of(transfer.get(), near.ping(FAR, LONG), near.discover(FAR, LONG));
        near.close();
        assertThat(stuck).extracting(TwoNodes::reasonOf).containsOnly(Reason.SHUT_DOWN);
        transfer.whenReleased().join();
    }

    @ParameterizedTest
    @EnumSource
    void manyThreadsCloseAtOnceAndEachFindsItDone(Progress mode, @TempDir Path folder) throws Exception {
        start(node -> node.progress(mode).controlSocket(folder.resolve("control")));
        CompletableFuture<Long> stuck = unanswered().put();
        List<CompletableFuture<List<Nid>>> closers = Stream.<Executor>of(
                        near.executor(), near.executor(), CloseTest::inNewThread, CloseTest::inNewThread)
                .map(executor -> CompletableFuture.supplyAsync(
                        () -> {
                            near.close();
                            return near.nids();
                        },
                        executor))
                .toList();
        assertThat(closers).allSatisfy(closer -> assertThat(closer.join()).isEmpty());
        assertThat(reasonOf(stuck)).isEqualTo(Reason.SHUT_DOWN);
        assertThat(folder.resolve("control")).doesNotExist();
    }

    private static void inNewThread(Runnable task) {
        new Thread(task).start();
    }

    @Test
    void anInterruptedCloseStillWaitsForItsFutures() throws LnetException {
        start(node -> node);
        CompletableFuture<Long> slow = unanswered().put().exceptionally(failure -> {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(30));
            return -1L;
        });
        Thread.currentThread().interrupt();
        near.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(slow).isCompletedWithValue(-1L);
    }

    @Test
    void slowListenersAllHearTheirEnd() throws LnetException {
        start(node -> node);
        int entries = 8000;
        AtomicInteger unlinked = new AtomicInteger();
        for (int i = 0; i < entries; i++) {
            near.newMatchEntry().portal(PORTAL).options(MatchOption.PUT).attach(new MatchListener() {
                @Override
                public void onEvent(MatchEvent event) {}

                @Override
                public void onUnlink(MatchEntry entry) {
                    // In a turn of the loop that comes after the close has begun to count.
                    if (unlinked.incrementAndGet() == entries / 2) {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1100));
                    }
                }
            });
        }
        near.close();
        assertThat(unlinked).hasValue(entries);
    }

    @Test
    void anExecutorThatHasShutDownLosesNoOutcome() throws LnetException {
        ExecutorService gone = Executors.newSingleThreadExecutor();
        gone.shutdown();
        start(node -> node.executor(gone));
        assertThat(answered().put().join()).isZero();
    }

    @Test
    void aLeakIsReportedWithItsOriginAfterEverythingHasClosed() throws LnetException {
        start(node -> node);
        near.buffers().allocate(1).close();
        Buffer leaked = near.buffers().allocate(123);
        assertThatThrownBy(near::close)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageEndingWith(": 1")
                .hasStackTraceContaining("123 bytes")
                .cause()
                .hasStackTraceContaining("aLeakIsReported");
        assertThat(near.nids()).isEmpty();
        leaked.close();
    }
}

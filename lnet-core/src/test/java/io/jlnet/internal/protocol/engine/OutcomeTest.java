package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One outcome and then one release, on every path. */
class OutcomeTest extends Fabric {
    private final TestNode a = node(A);
    private final TestNode b = node(B);
    private final ScriptedLink link = a.link();
    private final Transfer transfer = a.transfer(B, 4);

    @Test
    void timesOutAtItsDeadlineAndNotBefore() {
        Outcomes outcomes = put(transfer);
        advance(Duration.ofSeconds(10).minusNanos(1));
        assertThat(outcomes.heard).isEmpty();
        advance(Duration.ofNanos(1));
        outcomes.assertEnded("TIMED_OUT at RESPONSE");
        assertThat(a.engine.statistics.counters().timedOut()).isOne();
    }

    @Test
    void aTimeOutWithdrawsWhatHasNotLeftAndNamesTheObstacle() {
        link.holdSends = true;
        link.obstacle = REFUSED;
        Outcomes outcomes = put(transfer);
        advance(Duration.ofSeconds(10));
        outcomes.assertEnded("TIMED_OUT at CONNECT");
        assertThat(outcomes.failure).hasMessageContaining(REFUSED.detail());
        assertThat(link.waiting).isEmpty();
    }

    @Test
    void aCancelBeforeTheLoopSendsNothingAndALateOneSparesTheNextStart() {
        attach(b.entry(4, MatchOption.PUT));
        Outcomes outcomes = new Outcomes();
        transfer.put(outcomes);
        transfer.cancel();
        settle();
        outcomes.assertEnded("CANCELLED at QUEUE");
        transfer.cancel();
        put(transfer).assertEnded("moved 4");
        assertThat(link.sent).hasSize(1);
    }

    @Test
    void theReleaseWaitsForTheLinkAfterACancelOrAnEarlyAck() {
        attach(b.entry(4, MatchOption.PUT).matchBits(1));
        link.holdCompletions = true;
        Outcomes cancelled = put(transfer);
        Outcomes acknowledged = put(a.transfer(B, 4).matchBits(1));
        a.run(transfer::cancel);
        assertThat(cancelled.heard).containsExactly("CANCELLED at SEND");
        assertThat(acknowledged.heard).containsExactly("moved 4");
        assertThatThrownBy(() -> transfer.put(new Outcomes())).isExactlyInstanceOf(IllegalStateException.class);
        a.run(() -> link.holdCompletions = false);
        cancelled.assertEnded("CANCELLED at SEND");
        acknowledged.assertEnded("moved 4");
    }

    @Test
    void theReleaseWaitsForAReplyThatIsBeingStored() {
        attach(b.entry(4, MatchOption.GET));
        link.holdPayloads = true;
        Outcomes outcomes = get(transfer);
        advance(Duration.ofSeconds(10));
        assertThat(outcomes.heard).containsExactly("TIMED_OUT at RESPONSE");
        a.run(() -> link.holdPayloads = false);
        outcomes.assertEnded("TIMED_OUT at RESPONSE");
    }

    @ParameterizedTest
    @CsvSource({"4, moved 4", "3, SHORT_REPLY at RESPONSE"})
    void aLinkMayFetchAnExactGet(int count, String outcome) {
        link.holdSends = true;
        Outcomes outcomes = get(transfer.exactLength(true));
        a.run(() -> link.waiting.remove().fetched(count));
        outcomes.assertEnded(outcome);
    }

    @Test
    void failsAtOnceWithoutAPath() {
        put(a.transfer(Nid.parse("127.0.0.2@tcp9"), 0)).assertEnded("NO_ROUTE at QUEUE");
        put(a.transfer(B, 0).from(C)).assertEnded("NO_SUCH_NET at QUEUE");
        put(a.transfer(C, 0)).assertEnded("NOT_LISTENING at CONNECT");
    }

    @Test
    void closingEndsEveryStageAndEveryEntry() {
        a.discovering();
        Events events = attach(a.entry(0, MatchOption.PUT));
        Outcomes sent = put(transfer);
        link.holdCompletions = true;
        Outcomes leaving = put(a.transfer(B, 0));
        link.holdSends = true;
        Outcomes waiting = put(a.transfer(B, 0));
        a.close();
        sent.assertEnded("SHUT_DOWN at RESPONSE");
        leaving.assertEnded("SHUT_DOWN at SEND");
        waiting.assertEnded("SHUT_DOWN at CONNECT");
        assertThat(events.heard).containsExactly("unlink");
        assertThatThrownBy(() -> transfer.put(new Outcomes())).isInstanceOf(ClosedException.class);
    }

    @Test
    void aListenerThatThrowsStillGetsItsRelease() {
        Outcomes outcomes = new Outcomes() {
            @Override
            public void onSuccess(Transfer done, long length) {
                super.onSuccess(done, length);
                throw new IllegalStateException("expected by the test");
            }
        };
        a.expectedExceptions = 1;
        a.run(() -> transfer.acknowledged(false).put(outcomes));
        outcomes.assertEnded("moved 4");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void restartsFromItsReleaseWithoutNestingWhenTheLinkEndsAtOnce(boolean failing) {
        link.sendAtOnce = true;
        link.failAtOnce = failing ? LOST : null;
        Repeater repeater = new Repeater();
        repeater.left = 5000;
        a.run(() -> transfer.acknowledged(false).put(repeater));
        assertThat(failing ? repeater.failures : repeater.successes).isEqualTo(5000);
        assertThat(repeater.left).isZero();
    }

    @Test
    void cancellingTheFutureCancelsTheTransfer() {
        CompletableFuture<Long> future = transfer.put();
        settle();
        assertThat(transfer.whenReleased()).isNotDone();
        future.cancel(false);
        settle();
        assertThat(transfer.whenReleased()).isCompleted();
    }

    @Test
    void aFullQueueStartsNothing() {
        IntStream.range(0, CallerAdmission.MAX_TRANSFERS).forEach(i -> a.engine.transfers.tryEnter());
        Outcomes refused = new Outcomes();
        assertThat(transfer.put(refused)).isFalse();
        assertThat(transfer.put()).isCompletedExceptionally();
        IntStream.range(0, CallerAdmission.MAX_TRANSFERS).forEach(i -> a.engine.transfers.leave());
        put(transfer.acknowledged(false)).assertEnded("moved 4");
        assertThat(refused.heard).isEmpty();
    }

    @Test
    void theSteadyStateAllocatesNothing() {
        a.entry(4, MatchOption.PUT, MatchOption.REMOTE_OFFSET).attach(event -> {});
        Transfer own = a.transfer(A, 4);
        Repeater repeater = new Repeater();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            repeater.left = 5000;
            own.put(repeater);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int step = 0; step < 20_000; step++) {
                a.loop.step(now);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(repeater.successes).isEqualTo(10_000);
        assertThat(allocated).as("bytes for 5000 PUTs").isLessThan(5000);
    }

    private static final class Repeater implements TransferListener {
        int left;
        int successes;
        int failures;

        @Override
        public void onSuccess(Transfer done, long length) {
            successes++;
        }

        @Override
        public void onFailure(Transfer done, LnetException failure) {
            failures++;
        }

        @Override
        public void onRelease(Transfer done) {
            if (--left > 0) {
                done.put(this);
            }
        }
    }
}

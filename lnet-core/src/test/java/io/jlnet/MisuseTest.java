package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each mistake gets a clear exception or a typed failure, and the node carries on. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MisuseTest extends TwoNodes {
    @BeforeEach
    void start() throws LnetException {
        start(node -> node);
    }

    private static void assertIllegal(String message, ThrowingCallable... mistakes) {
        assertThat(mistakes)
                .allSatisfy(mistake -> assertThatThrownBy(mistake)
                        .isInstanceOfAny(IllegalStateException.class, IllegalArgumentException.class)
                        .hasMessageContaining(message));
    }

    private void assertStillWorks() {
        assertThat(answered().put().join()).isZero();
    }

    private MatchEntry entry() {
        return near.newMatchEntry().portal(PORTAL).options(MatchOption.PUT);
    }

    @Test
    void useOfAClosedNode() {
        Transfer transfer = answered();
        MatchEntry entry = entry();
        near.close();
        assertIllegal(
                "closed",
                transfer::put,
                transfer::get,
                () -> entry.attach(event -> {}),
                near::newTransfer,
                near::newMatchEntry,
                () -> near.ping(FAR, LONG),
                () -> near.discover(FAR, LONG),
                () -> near.setLazy(PORTAL, true),
                () -> near.addNet(NetConfig.of(NEAR)),
                () -> near.removeNet(NEAR),
                () -> near.buffers().allocate(1),
                () -> near.buffers().register(ByteBuffer.allocateDirect(1)),
                () -> near.loop().execute(() -> {}),
                () -> Rpc.client(near),
                () -> Rpc.serve(near, Service.named("late")));
        transfer.cancel();
        entry.unlink();
        near.whenReady().join();
        assertThat(near.counters().active()).isZero();
    }

    @Test
    void useOfAClosedBuffer() throws LnetException {
        Buffer buffer = near.buffers().allocate(8);
        Buffer part = buffer.slice(0, 4);
        Transfer transfer = answered().buffer(part);
        buffer.close();
        assertIllegal(
                "closed",
                buffer::close,
                buffer::bytes,
                part::views,
                () -> buffer.slice(0, 1),
                () -> near.buffers().gather(List.of(part)),
                transfer::put,
                () -> entry().buffer(buffer).attach(event -> {}));
        assertThat(transfer.buffer(near.buffers().wrap(ByteBuffer.allocate(3)))
                        .put()
                        .join())
                .isEqualTo(3);
    }

    @Test
    void aBufferOfTheWrongKind() {
        Buffer readOnly = near.buffers().wrap(ByteBuffer.allocate(8).asReadOnlyBuffer());
        assertIllegal(
                "read-only",
                answered().buffer(readOnly)::get,
                () -> entry().buffer(readOnly).attach(event -> {}));
        assertIllegal(
                "not made by this node", () -> answered().buffer(far.buffers().wrap(ByteBuffer.allocate(8))));
        assertIllegal("wrap this one", () -> near.buffers().register(ByteBuffer.allocate(8)));
        assertThatThrownBy(() -> answered().buffer(readOnly, 4, 5)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(answered().buffer(readOnly).put().join()).isEqualTo(8);
    }

    @Test
    void aSinkThatIsTooSmall() {
        Transfer tooLong = answered().buffer(near.buffers().wrap(ByteBuffer.allocate(65)));
        assertThat(reasonOf(tooLong.timeout(Duration.ofMillis(20)).put())).isEqualTo(Reason.TIMED_OUT);
        assertStillWorks();
        assertThat(far.counters().dropped()).isEqualTo(1);
    }

    @Test
    void aHandleThatIsBusyOrStale() {
        Transfer transfer = unanswered();
        CompletableFuture<Long> outcome = transfer.put();
        assertIllegal("under way", transfer::put, () -> transfer.portal(2));
        transfer.cancel();
        assertThat(reasonOf(outcome)).isEqualTo(Reason.CANCELLED);

        CompletableFuture<MatchEvent> kept = new CompletableFuture<>();
        MatchEntry entry = entry();
        entry.attach(kept::complete);
        assertIllegal("attached", () -> entry.attach(event -> {}), () -> entry.matchBits(1));
        answered().to(NEAR).put().join();
        assertThatThrownBy(kept.join()::length).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void blockingOnTheLoop() {
        CompletableFuture<Long> pending = unanswered().put();
        onLoop(() -> {
            assertIllegal(
                    "must not do",
                    pending::join,
                    pending::get,
                    () -> pending.thenApply(length -> length).get(1, TimeUnit.HOURS),
                    near::close,
                    () -> near.addNet(NetConfig.of(NEAR)),
                    () -> near.removeNet(NEAR),
                    () -> near.buffers().register(ByteBuffer.allocateDirect(1)));
            return near.counters();
        });
        assertStillWorks();
    }

    @Test
    void theLoopsOwnMethodsElsewhere() {
        Alarm alarm = near.loop().newAlarm(() -> {});
        assertIllegal("Loop.execute", () -> alarm.set(0), alarm::cancel, near.loop()::nanoTime);
        assertIllegal("Progress.CALLER", () -> near.loop().poll(Duration.ZERO));
    }

    @Test
    void listenersAndTasksThatThrow() {
        entry().attach(event -> {
            throw new AssertionError("thrown on purpose");
        });
        near.loop().execute(() -> {
            throw new IllegalArgumentException("thrown on purpose");
        });
        answered().to(NEAR).put().join();
        assertStillWorks();
        assertThat(near.counters().exceptions()).isEqualTo(2);
    }
}

package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handler offers its caller's bulk onward while it arrives. The first caller's node runs only when a test says. */
class ChainTest extends Rig {
    private static final Nid WRITER = Nid.parse("192.0.2.3@tcp");
    private static final int MIB = 1 << 20;

    private final byte[] original = noise(3 * MIB + 5, 1);
    private final byte[] last = new byte[original.length];
    private Node writerNode;
    private boolean writerPaused;
    private Request upstream;
    private Buffer middle;

    /** The rig's client is the middle of the chain, and its server the end. */
    @BeforeEach
    void startWrite() throws LnetException {
        Rpc.serve(clientNode, holding());
        writerNode = node(WRITER);
        send(Rpc.client(writerNode)
                .newCall(CLIENT, NAME)
                .source(wrap(writerNode, original))
                .checksums(true));
        upstream = next();
        middle = clientNode.buffers().wrap(ByteBuffer.allocateDirect(original.length));
        writerPaused = true;
    }

    @Override
    boolean step() {
        return writerPaused
                ? clientNode.loop().poll(Duration.ZERO) || serverNode.loop().poll(Duration.ZERO)
                : super.step();
    }

    private Outcome forward(Buffer source) {
        return send(call(HOLD).onBehalfOf(upstream).source(source).checksums(true));
    }

    /** Fills the first MiB, and starts on the rest. */
    private CompletableFuture<Void> pullInTwoParts() {
        writerPaused = false;
        assertThat(failureOf(upstream.pull(0, middle.slice(0, MIB)))).isNull();
        writerPaused = true;
        return upstream.pull(MIB, middle.slice(MIB, original.length - MIB));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextServerGetsWhatHasArrivedAndWaitsForTheRest(boolean noticesLost) {
        serve(holding());
        CompletableFuture<Void> pulled = pullInTwoParts();
        Outcome onward = forward(middle);
        Request downstream = next();
        CompletableFuture<Void> whole = downstream.pull(0, wrap(serverNode, last));
        assertThat(failureOf(downstream.pull(0, wrap(serverNode, new byte[MIB]))))
                .isNull();
        assertThat(run(call(ECHO)).failure).isNull();
        assertThat(whole).isNotDone();
        assertThat(Arrays.mismatch(last, original)).isBetween(MIB, MIB + 8);

        if (noticesLost) {
            network.partition(CLIENT, SERVER);
        }
        writerPaused = false;
        assertThat(failureOf(pulled)).isNull();
        settle();
        network.heal();
        assertThat(failureOf(whole)).isNull();
        assertThat(Arrays.mismatch(last, original)).isEqualTo(-1);
        downstream.reply();
        assertThat(await(onward).failure).isNull();
    }

    @Tag("slow")
    @Test
    void aParkedCallLearnsThatItsSourceIsReadyThoughTheNoticeWasLost() {
        serve(holding());
        CompletableFuture<Void> pulled = upstream.pull(0, middle);
        forward(middle);
        Request downstream = next();
        downstream.park();
        CompletableFuture<Void> whole = downstream.pull(0, wrap(serverNode, last));
        settle();
        network.partition(CLIENT, SERVER);
        writerPaused = false;
        assertThat(failureOf(pulled)).isNull();
        settle();
        network.heal();
        assertThat(failureOf(whole)).isNull();
        assertThat(Arrays.mismatch(last, original)).isEqualTo(-1);
    }

    @Test
    void aGatheredSourceWaitsOnlyForItsArrivingPart() {
        serve(holding());
        var unused = upstream.pull(0, middle);
        forward(clientNode.buffers().gather(List.of(wrap(clientNode, new byte[8]), middle.slice(MIB, 100))));
        Request downstream = next();
        CompletableFuture<Void> rest = downstream.pull(8, wrap(serverNode, last).slice(MIB, 100));
        assertThat(failureOf(downstream.pull(0, wrap(serverNode, new byte[8])))).isNull();
        assertThat(rest).isNotDone();
        writerPaused = false;
        assertThat(failureOf(rest)).isNull();
        assertThat(Arrays.mismatch(last, MIB, MIB + 100, original, MIB, MIB + 100))
                .isEqualTo(-1);
    }

    @Test
    void aPullThatFailsEndsTheOnwardCallAndItsPull() {
        serve(holding());
        var unused = upstream.pull(0, middle);
        Outcome onward = forward(middle);
        CompletableFuture<Void> whole = next().pull(0, wrap(serverNode, last));
        upstream.fail(new ServiceException(1, "no room"));
        assertThat(await(onward).failure.reason()).isEqualTo(Reason.CANCELLED);
        assertThat(onward.failure).hasMessageContaining("the pull into the call's source failed");
        assertThat(failureOf(whole)).isNotNull();
        assertThat(Arrays.mismatch(last, new byte[last.length])).isEqualTo(-1);
    }

    @Test
    void bytesWithAWrongChecksumAreNotOfferedUntilTheyArePulledAgain() {
        serve(holding());
        Buffer part = middle.slice(0, 100);
        // Its second half overwrites the first.
        Buffer twice = clientNode.buffers().gather(List.of(part, part));
        CompletableFuture<Void> pulled = upstream.pull(0, twice);
        Outcome onward = forward(twice);
        CompletableFuture<Void> whole = next().pull(0, wrap(serverNode, last).slice(0, 200));
        writerPaused = false;
        assertThat(failureOf(pulled).reason()).isEqualTo(Reason.BAD_CHECKSUM);
        assertThat(await(onward).failure).hasMessageContaining("not those in the caller's source");
        assertThat(failureOf(whole)).isNotNull();
        assertThat(Arrays.mismatch(last, new byte[last.length])).isEqualTo(-1);
        assertThat(await(forward(part)).failure.mayHaveArrived()).isFalse();

        var unused = upstream.pull(0, part);
        forward(part);
        assertThat(failureOf(next().pull(0, wrap(serverNode, last).slice(0, 100))))
                .isNull();
        assertThat(Arrays.mismatch(last, 0, 100, original, 0, 100)).isEqualTo(-1);
    }

    @Test
    void aServerOfRevisionZeroIsCalledOnceAllIsThereAndCanReadNothingSooner() {
        ScriptedPeer old = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL);
        CompletableFuture<Void> pulled = pullInTwoParts();
        forward(middle);
        until(() -> !old.inbox.isEmpty());
        ScriptedPeer.Message first = old.inbox.get(0);
        old.answer(first, ReplyStatus.WRONG_INCARNATION, 77);
        settle();
        assertThat(old.inbox).allMatch(copy -> copy.frame().incarnation == 0);
        assertThat(get(first, MIB - 1)).isNull();
        assertThat(get(first, MIB)).isNotNull();

        writerPaused = false;
        until(() -> old.inbox.stream().anyMatch(copy -> copy.frame().incarnation == 77));
        assertThat(failureOf(pulled)).isNull();
        assertThat(old.inbox.get(old.inbox.size() - 1).frame().fields.size()).isZero();
        assertThat(get(first, original.length - 1)).isNull();
    }

    @Tag("slow")
    @Test
    void aCallThatIsTurnedAwayWhileItWaitsForItsSourceDoesNotGoUnderItsOldId() {
        ScriptedPeer old = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL);
        CompletableFuture<Void> pulled = pullInTwoParts();
        forward(middle);
        send(call(ECHO));
        settle();
        ScriptedPeer.Message first = old.inbox.get(0);
        ScriptedPeer.Message other = old.inbox.stream()
                .filter(copy -> copy.frame().code == ECHO)
                .findFirst()
                .orElseThrow();
        old.answer(other, ReplyStatus.WRONG_INCARNATION, 77);
        // By the other call's second resend, this one has found that it must wait.
        until(() -> old.inbox.stream()
                        .filter(copy -> copy.frame().incarnation == 77)
                        .count()
                >= 3);
        RpcHeader late = ScriptedPeer.replyTo(first, ReplyStatus.TRY_AGAIN, 0);
        late.code = RpcHeader.HOLD_BACK;
        old.toClient(first, ScriptedPeer.encode(late, ""));
        settle();

        writerPaused = false;
        assertThat(failureOf(pulled)).isNull();
        until(() -> old.inbox.stream()
                .anyMatch(copy -> copy.frame().code == HOLD && copy.frame().call != first.frame().call));
        assertThat(old.inbox)
                .noneMatch(copy -> copy.frame().call == first.frame().call && copy.frame().incarnation != 0);
    }

    private Throwable get(ScriptedPeer.Message request, long offset) {
        CompletableFuture<?> got = serverNode
                .newTransfer()
                .to(CLIENT)
                .portal(RpcHeader.BULK_PORTAL)
                .matchBits(request.frame().bulkKey)
                .remoteOffset(offset)
                .buffer(wrap(serverNode, new byte[1]))
                .exactLength(true)
                .get();
        settle();
        got.cancel(false);
        return got.handle((length, failure) -> failure).join();
    }
}

package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies and replies that do not fit a message. */
class LargeBodiesTest extends Rig {
    private static final int MIB = 1 << 20;
    private static final int MIRROR = 2;
    private static final int LENGTH = 3;
    private static final String LARGE = "x".repeat(700_000);

    private Service service() {
        return holding()
                .with(MIRROR, request -> request.reply(request.body()))
                .withInline(LENGTH, (request, reply) -> reply.put(text("" + request.remaining())));
    }

    private static BodyBudgets budgets(Node node) {
        return BodyBudgets.of(node.buffers());
    }

    @AfterEach
    @Override
    void everySendEndedOnce() {
        settle();
        assertThat(Stream.of(budgets(serverNode), budgets(clientNode))
                        .flatMap(all -> Stream.of(all.requests(), all.repliesOut(), all.repliesIn())))
                .allMatch(budget -> budget.used() == 0, "all memory is given back");
        super.everySendEndedOnce();
    }

    private void restartWithSmallBudgets() throws LnetException {
        close(serverNode);
        close(clientNode);
        serverNode = start(network.node(SERVER.toString()).poolBytes(MIB));
        clientNode = start(network.node(CLIENT.toString()).poolBytes(MIB));
        client = Rpc.client(clientNode);
    }

    @ParameterizedTest
    @ValueSource(ints = {Rpc.MAX_BODY, Rpc.MAX_BODY + 1, 2 * MIB + 1})
    void aBodyComesBackIntactAndTheCallCanBeReused(int length) {
        serve(service());
        ByteBuffer body = ByteBuffer.wrap(noise(length, 1));
        Call call = call(MIRROR).checksums(true).body(body);
        for (int i = 0; i < 2; i++) {
            CompletableFuture<ByteBuffer> reply = call.send();
            until(reply::isDone);
            assertThat(reply.join()).isEqualTo(body);
        }
        run(call.operation(LENGTH)).replied("" + length);
        run(call.operation(MIRROR).body(text(LARGE))).replied(LARGE);
        run(call.body(text("small"))).replied("small");
    }

    @Test
    void eachSideRefusesWhatIsPastItsLimit() {
        serve(service().withMaxBodyBytes(LARGE.length()));
        run(call(MIRROR).body(text(LARGE))).replied(LARGE);
        assertThat(run(call(HOLD).body(text(LARGE + "x"))).neverRan(Reason.TOO_LARGE))
                .hasMessageContaining("request has 700001 bytes, and the service takes at most 700000");
        assertThat(answered(LARGE + "x").mayHaveRun(Reason.TOO_LARGE))
                .hasMessageContaining("reply has 700001 bytes, and the service");

        client = Rpc.client(clientNode, ClientOptions.defaults().withMaxBodyBytes(LARGE.length() - 1));
        assertThat(run(call(HOLD).body(text(LARGE))).neverRan(Reason.TOO_LARGE))
                .hasMessageContaining("request has 700000 bytes, and the client takes at most 699999");
        assertThat(answered(LARGE).mayHaveRun(Reason.TOO_LARGE))
                .hasMessageContaining("reply has 700000 bytes, and the client");
        assertThat(held).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> service().withMaxBodyBytes(100));
    }

    private Outcome answered(String reply) {
        Outcome outcome = send(call(HOLD));
        next().reply(text(reply));
        return await(outcome);
    }

    @Test
    void whatCanNeverFitTheMemoryIsRefused() throws LnetException {
        restartWithSmallBudgets();
        serve(service());
        assertThat(run(call(HOLD).body(text(LARGE + LARGE))).neverRan(Reason.TOO_LARGE))
                .hasMessageContaining("the server has memory for 1048576");
        assertThat(answered(LARGE + LARGE).mayHaveRun(Reason.TOO_LARGE))
                .hasMessageContaining("the client has memory for 1048576");
    }

    @Test
    void bodiesWaitForMemoryAndSmallCallsDoNot() throws LnetException {
        restartWithSmallBudgets();
        serve(service().withQuotas(4, 4));
        Outcome first = send(call(HOLD).body(text(LARGE)));
        Request running = next();
        for (int i = 0; i < 5; i++) {
            Call call = call(HOLD).body(text(LARGE));
            Outcome cancelled = send(call);
            settle();
            call.cancel();
            await(cancelled).mayHaveRun(Reason.CANCELLED);
        }
        Outcome second = send(call(HOLD).body(text(LARGE)));
        run(call(MIRROR).body(text("small"))).replied("small");
        settle();
        assertThat(held).isEmpty();
        running.reply();
        next().reply();
        List.of(first, second).forEach(outcome -> await(outcome).replied(""));
    }

    @Test
    void aCallThatEndsWhileItsBodyMovesGivesBackItsQuota() {
        serve(service().withQuotas(1, 1));
        client.close();
        ScriptedPeer peer = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL, MIB);
        RpcHeader request = scriptedCall(peer, RpcHeader.REVISION);
        next().reply();
        // Nothing is exposed, so its body never comes.
        request.call = 2;
        request.fields.putLong(RpcHeader.BODY_LENGTH, MIB);
        peer.toServer(ScriptedPeer.encode(request, ""), 1);
        until(() -> budgets(serverNode).requests().used() > 0);
        settle();
        request.kind = RpcHeader.CANCEL;
        peer.toServer(ScriptedPeer.encode(request, ""), 0);
        until(() -> budgets(serverNode).requests().used() == 0);

        request.reset(RpcHeader.REQUEST, request.client, request.incarnation, 3).microsLeft = 20_000_000;
        peer.toServer(ScriptedPeer.encode(request, ""), 1);
        settle();
        assertThat(held).hasSize(1);
    }

    @Test
    void aRequestWithALargeBodyMayHaveNoOtherWhichWouldNotBeCounted() {
        serve(service());
        client.close();
        ScriptedPeer peer = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL, MIB);
        RpcHeader request = scriptedCall(peer, RpcHeader.REVISION);
        next().reply();
        request.call = 2;
        request.fields.putLong(RpcHeader.BODY_LENGTH, MIB);
        peer.toServer(ScriptedPeer.encode(request, "more"), 1);
        settle();
        assertThat(last(peer).frame().status).isEqualTo(ReplyStatus.BAD_REQUEST);
    }

    @Test
    void aReplyThatCannotBeReadFailsItsCall(@TempDir Path directory) throws IOException {
        Path path = Files.write(directory.resolve("file"), new byte[MIB]);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, MIB);
            file.truncate(0);
            serve(Service.named(NAME).withExecutor(Runnable::run).with(MIRROR, request -> request.reply(mapped)));
            Outcome outcome = send(call(MIRROR));
            settle();
            outcome.mayHaveRun(Reason.HANDLER_FAILED);
        }
    }

    @Test
    void repliesWaitForMemoryAtTheClient() throws LnetException {
        close(clientNode);
        clientNode = start(network.node(CLIENT.toString()).poolBytes(MIB));
        client = Rpc.client(clientNode);
        serve(service());
        List<Outcome> outcomes = Stream.generate(() -> send(call(MIRROR).body(text(LARGE))))
                .limit(4)
                .toList();
        until(() -> {
            assertThat(budgets(clientNode).repliesIn().used()).isLessThanOrEqualTo(MIB);
            return outcomes.stream().allMatch(outcome -> outcome.events.size() == 2);
        });
        outcomes.forEach(outcome -> outcome.replied(LARGE));
    }

    @Test
    void aReplyOnTheLoopCannotWaitForMemory() throws LnetException {
        restartWithSmallBudgets();
        serve(service());
        var taken = budgets(serverNode).repliesOut().reserve(MIB);
        run(call(MIRROR).body(text(LARGE))).mayHaveRun(Reason.OUT_OF_MEMORY);
        taken.release();
    }

    @Test
    void aReplyOnAnotherThreadWaitsForMemory() throws Exception {
        restartWithSmallBudgets();
        serve(service());
        var taken = budgets(serverNode).repliesOut().reserve(MIB);
        Outcome outcome = send(call(HOLD));
        Request request = next();
        Thread handler = new Thread(() -> request.reply(text(LARGE)));
        handler.start();
        until(() -> handler.getState() == Thread.State.WAITING);
        taken.release();
        await(outcome).replied(LARGE);
        handler.join();
    }

    @Test
    void aReplyThatIsNeverAcceptedRunsOnceAndIsFreedWithItsCall() {
        serve(service());
        client.close();
        ScriptedPeer peer = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL, MIB);
        RpcHeader request = scriptedCall(peer, RpcHeader.REVISION);
        next().reply(text(LARGE));
        peer.toServer(ScriptedPeer.encode(request, ""), 1);
        settle();
        assertThat(last(peer).frame())
                .extracting(frame -> frame.kind, frame -> frame.bulkLength)
                .containsExactly(RpcHeader.OFFER, 700_000L);
        assertThat(held).isEmpty();
        assertThat(budgets(serverNode).repliesOut().used()).isEqualTo(700_000);
        request.kind = RpcHeader.CANCEL;
        peer.toServer(ScriptedPeer.encode(request, ""), 0);
    }

    @Test
    void anOlderClientIsToldWhyItGetsNoLargeReply() {
        serve(service());
        client.close();
        ScriptedPeer peer = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL, MIB);
        scriptedCall(peer, 0);
        next().reply(text(LARGE));
        settle();
        assertThat(last(peer).frame().status).isEqualTo(ReplyStatus.HANDLER_FAILED);
        assertThat(last(peer).body()).contains("needs a newer jlnet");
    }

    private RpcHeader scriptedCall(ScriptedPeer peer, int revision) {
        RpcHeader request = new RpcHeader().reset(RpcHeader.REQUEST, 5, 0, 1);
        request.revision = revision;
        request.microsLeft = 20_000_000;
        settle();
        peer.toServer(ScriptedPeer.encode(request, ""), 1);
        until(() -> !peer.inbox.isEmpty());
        request.incarnation = last(peer).frame().incarnation;
        peer.toServer(ScriptedPeer.encode(request, ""), 1);
        return request;
    }

    private static ScriptedPeer.Message last(ScriptedPeer peer) {
        return peer.inbox.get(peer.inbox.size() - 1);
    }

    @Test
    void aReplyThatWasOfferedButNotPushedIsAnError() {
        ScriptedPeer peer = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL, MIB);
        settle();
        Outcome outcome = send(call(HOLD));
        until(() -> !peer.inbox.isEmpty());
        peer.answer(last(peer), ReplyStatus.WRONG_INCARNATION, 9);
        until(() -> last(peer).frame().incarnation == 9);
        ScriptedPeer.Message request = last(peer);
        RpcHeader offer = ScriptedPeer.replyTo(request, ReplyStatus.OK, 9);
        offer.kind = RpcHeader.OFFER;
        offer.bulkLength = MIB;
        peer.toClient(request, ScriptedPeer.encode(offer, ""));
        until(() -> peer.inbox.stream().anyMatch(message -> message.frame().kind == RpcHeader.ACCEPT));
        peer.answer(request, ReplyStatus.OK, 9);
        await(outcome).mayHaveRun(Reason.PROTOCOL_ERROR);
    }

    @Test
    void anOlderServerIsAskedEachTimeAndNeverGetsTheCall() {
        ScriptedPeer peer = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL, MIB);
        settle();
        Call both = call(HOLD).source(wrap(clientNode, new byte[1])).sink(wrap(clientNode, new byte[1]));
        for (Call call : List.of(call(HOLD).body(text(LARGE)), both)) {
            Outcome outcome = send(call);
            settle();
            peer.answer(last(peer), ReplyStatus.WRONG_INCARNATION, 9);
            assertThat(await(outcome).neverRan(Reason.UNSUPPORTED)).hasMessageContaining("older jlnet");
        }
        assertThat(peer.inbox).allMatch(message -> message.frame().incarnation == 0);
    }
}

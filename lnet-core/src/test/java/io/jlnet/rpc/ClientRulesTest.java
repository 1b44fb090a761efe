package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.ScriptedPeer.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The client's half of at-most-once, against a scripted server. */
class ClientRulesTest extends Rig {
    private static final long FIRST = 11;
    private static final long SECOND = 13;

    private ScriptedPeer server;

    @BeforeEach
    void listen() {
        server = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL);
        settle();
    }

    private Message copy() {
        until(() -> !server.inbox.isEmpty());
        return server.inbox.remove(0);
    }

    /** Teaches the client an incarnation, and returns the first copy that can run. */
    private Message firstRealCopy() {
        Message probe = copy();
        assertThat(probe.frame().incarnation).isZero();
        server.answer(probe, ReplyStatus.WRONG_INCARNATION, FIRST);
        Message real = copy();
        // On a slow machine the client may have asked again meanwhile.
        while (real.frame().incarnation == 0) {
            real = copy();
        }
        assertThat(real.frame().incarnation).isEqualTo(FIRST);
        return real;
    }

    @Test
    void aResendIsTheSameCallWithTheSameBulkKeyAndTheNextCallHasAnother() {
        Call call = call(0).sink(wrap(clientNode, new byte[8]));
        Outcome outcome = send(call);
        Message first = firstRealCopy();
        Message second = copy();
        assertThat(second.frame())
                .usingRecursiveComparison()
                .ignoringFields("microsLeft")
                .isEqualTo(first.frame());
        assertThat(second.frame().microsLeft).isLessThan(first.frame().microsLeft);
        server.answer(first, ReplyStatus.OK, FIRST);
        server.answer(second, ReplyStatus.OK, FIRST);
        await(outcome).replied("");
        send(call);
        RpcHeader next = copy().frame();
        assertThat(next.bulkKey).isNotEqualTo(first.frame().bulkKey);
        assertThat(next.watermark).isEqualTo(next.call).isGreaterThan(first.frame().call);
    }

    @ParameterizedTest
    @EnumSource(names = {"WRONG_INCARNATION", "FORGOTTEN"})
    void theOnlyCopyRefusedStartsOverWithANewId(ReplyStatus status) {
        Outcome outcome = send(call(0));
        Message first = firstRealCopy();
        server.answer(first, status, SECOND);
        Message second = copy();
        assertThat(second.frame().call).isGreaterThan(first.frame().call);
        assertThat(second.frame().incarnation).isEqualTo(status == ReplyStatus.FORGOTTEN ? FIRST : SECOND);
        server.answer(second, ReplyStatus.OK, second.frame().incarnation);
        await(outcome).replied("");
    }

    @ParameterizedTest
    @CsvSource({"WRONG_INCARNATION,OUTCOME_UNKNOWN", "FORGOTTEN,OUTCOME_UNKNOWN", "NO_SUCH_SERVICE,NO_SUCH_SERVICE"})
    void aRefusalSaysNothingOfAnEarlierCopy(ReplyStatus status, Reason reason) {
        Outcome outcome = send(call(0));
        firstRealCopy();
        server.answer(copy(), status, SECOND);
        await(outcome).mayHaveRun(reason);
    }

    @Test
    void busySpeaksForEveryCopy() {
        Outcome outcome = send(call(0));
        firstRealCopy();
        server.answer(copy(), ReplyStatus.BUSY, FIRST);
        await(outcome).neverRan(Reason.BUSY);
    }

    @Test
    void busyFromAServerWithNoQueueWaitsForTheClientsOwnCalls() {
        Outcome first = send(call(0));
        Message running = firstRealCopy();
        Outcome second = send(call(0));
        Message refused = copyAfter(running);
        server.answer(refused, ReplyStatus.BUSY, FIRST);
        server.answer(running, ReplyStatus.OK, FIRST);
        server.answer(copyAfter(refused), ReplyStatus.OK, FIRST);
        await(first).replied("");
        await(second).replied("");
    }

    private Message copyAfter(Message earlier) {
        Message next;
        do {
            next = copy();
        } while (next.frame().call <= earlier.frame().call);
        return next;
    }

    @Test
    void aReplyThatARefusalHasOvertakenStillCounts() {
        Outcome outcome = send(call(0));
        Message first = firstRealCopy();
        server.answer(copy(), ReplyStatus.FORGOTTEN, 0);
        server.answer(first, ReplyStatus.OK, FIRST);
        await(outcome).replied("");
    }

    @Test
    void aGoawayEndsOnlyTheCallsOfItsIncarnationThatNeverRan() {
        Outcome ran = send(call(0));
        Message first = firstRealCopy();
        Outcome unseen = send(call(0));
        copyAfter(first);
        goAway(first, SECOND);
        assertThat(unseen.events).isEmpty();
        goAway(first, FIRST, first.frame().call);
        await(unseen).neverRan(Reason.CLOSING);
        server.answer(first, ReplyStatus.OK, FIRST);
        await(ran).replied("");
        settle();
        server.inbox.clear();
        send(call(0));
        assertThat(copy().frame().incarnation).isZero();
    }

    private void goAway(Message to, long incarnation, long... ran) {
        RpcHeader frame = new RpcHeader();
        ByteBuffer body = Goaway.of(0, ran).write(frame, to.frame().client, incarnation);
        ByteBuffer header = ScriptedPeer.encode(frame, "");
        server.toClient(
                to,
                ByteBuffer.allocate(RpcHeader.SIZE + body.remaining())
                        .put(header)
                        .put(body)
                        .flip());
        settle();
    }

    @Test
    void aLateRefusalOfACopyThatNamedNoIncarnationIsNotCounted() {
        Outcome outcome = send(call(0));
        Message late = copy();
        send(call(0));
        firstRealCopy();
        Message real;
        do {
            real = copy();
        } while (real.frame().call != late.frame().call);
        server.answer(late, ReplyStatus.WRONG_INCARNATION, FIRST);
        server.answer(real, ReplyStatus.OK, FIRST);
        await(outcome).replied("");
    }

    @Test
    void copiesThatWereAllRefusedCannotHaveRun() {
        Call call = call(0);
        Outcome outcome = send(call);
        server.answer(firstRealCopy(), ReplyStatus.TRY_AGAIN, 0);
        server.answer(copy(), ReplyStatus.TRY_AGAIN, 0);
        serverNode.loop().poll(Duration.ZERO);
        clientNode.loop().poll(Duration.ZERO);
        call.cancel();
        await(outcome).neverRan(Reason.CANCELLED);
    }

    @Test
    void aCancelTellsTheServerAndALateReplyIsDropped() {
        Call call = call(0);
        Outcome outcome = send(call);
        Message request = firstRealCopy();
        call.cancel();
        await(outcome).mayHaveRun(Reason.CANCELLED);
        assertThat(copy().frame())
                .extracting("kind", "call", "incarnation")
                .containsExactly(RpcHeader.CANCEL, request.frame().call, FIRST);
        Outcome again = send(call);
        server.answer(request, ReplyStatus.OK, FIRST);
        settle();
        assertThat(again.events).isEmpty();
    }

    @Test
    void aReplyFromAnotherNodeOrForAnotherClientIsDropped() throws LnetException {
        Outcome outcome = send(call(0));
        Message request = firstRealCopy();
        new ScriptedPeer(node(Nid.parse("192.0.2.3@tcp")), 1).answer(request, ReplyStatus.OK, FIRST);
        RpcHeader foreign = ScriptedPeer.replyTo(request, ReplyStatus.OK, FIRST);
        foreign.client++;
        server.toClient(request, ScriptedPeer.encode(foreign, ""));
        server.toClient(request, ByteBuffer.allocate(3));
        settle();
        assertThat(outcome.events).isEmpty();
    }

    @Test
    void statusesOfALaterVersionEndTheCall() {
        Outcome outcome = send(call(0));
        Message request = firstRealCopy();
        server.toClient(
                request,
                ScriptedPeer.encode(ScriptedPeer.replyTo(request, ReplyStatus.OK, FIRST), "")
                        .put(7, (byte) 99));
        await(outcome).mayHaveRun(Reason.OUTCOME_UNKNOWN);

        outcome = send(call(0));
        request = copy();
        server.toClient(
                request,
                ScriptedPeer.encode(ScriptedPeer.replyTo(request, ReplyStatus.TRY_AGAIN, 0), "")
                        .put(7, (byte) 200));
        await(outcome).neverRan(Reason.PROTOCOL_ERROR);
    }
}

package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiallingTest extends LinkFixture {
    @Test
    void dialsTheKernelsSetInItsOrderAndSendsOnceControlIsUp() throws Exception {
        us = start(NetConfig.of(US).withConnsPerPeer(2).withTos(96));
        FakeListeningSocket listener = listenAs(PEER);
        us.put(PEER, 8);

        assertThat(answerDial(PEER, 3, CONTROL, CONTROL).take()).isEqualTo(Bytes.put(US, PEER, 8, 0));
        for (int type : new int[] {BULK_IN, BULK_OUT, BULK_IN, BULK_OUT}) {
            answerDial(PEER, 3, type, inverse(type));
        }

        assertThat(listener.waiting).isEmpty();
        assertThat(us.events).containsExactly("up 7");
        assertThat(network.dialled)
                .allMatch(stream -> stream.tos == 96 && stream.local().isLow());
    }

    @ParameterizedTest
    @CsvSource({"0,1", "3999,1", "4000,2", "10000,2", "16000,3", "63000,3", "100000,4", "400000,5"})
    void connsPerPeerFollowsTheLinkSpeed(long mbit, int expected) throws Exception {
        speedMbit = mbit;
        start();

        assertThat(us.link.tunables())
                .isEqualTo(Map.of("conns_per_peer", expected, "timeout", 50L, "tos", -1, "io_threads", 0));
    }

    @Test
    void redialsAtOnceInTheVersionOfARefusal() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);

        expectDial(PEER, 3, CONTROL).send(Bytes.hello(Bytes.LITTLE, 2, PEER, PEER, 7, REFUSAL));
        answerDial(PEER, 2, CONTROL, CONTROL);
        expectDial(PEER, 2, BULK_IN);

        assertThat(message.succeeded()).isTrue();
    }

    @Test
    void aRefusalIsNoFailure() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);
        answerDial(PEER, 3, CONTROL, REFUSAL);
        assertThat(us.link.waitReason(PEER).reason()).isEqualTo(Reason.PEER_REFUSED);

        network.advanceMillis(20);
        answerDial(PEER, 3, CONTROL, CONTROL);

        assertThat(message.succeeded()).isTrue();
        assertThat(us.link.waitReason(PEER)).isNull();
        assertThat(us.events).containsExactly("up 7");
    }

    @Test
    void endlessRefusalsEndWithTheTimeout() throws Exception {
        start();
        FakeListeningSocket listener = listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);
        for (int i = 0; i < 600; i++) {
            network.advanceMillis(100);
            if (!listener.waiting.isEmpty()) {
                answerDial(PEER, 3, CONTROL, REFUSAL);
            }
        }

        assertFailed(message, Reason.PEER_REFUSED, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("rejected-race");
        assertThat(network.dialled).hasSizeBetween(50, 110);
        assertThat(us.link.peers()).isEmpty();
    }

    @Test
    void aRefusalOfAnExtraConnectionIsFinal() throws Exception {
        us = start(NetConfig.of(US).withConnsPerPeer(4));
        listenAs(PEER);
        us.put(PEER, 8);
        for (int type : new int[] {CONTROL, BULK_IN, BULK_OUT}) {
            answerDial(PEER, 3, type, inverse(type));
        }
        answerDial(PEER, 3, BULK_IN, REFUSAL);
        answerDial(PEER, 3, BULK_OUT, REFUSAL);
        network.advanceMillis(100_000);

        assertThat(network.dialled).hasSize(5);
        assertThat(us.types()).isEqualTo("CIO");
    }

    @Test
    void aWrongAnswerFailsTheDialAndSaysWhatWasWrong() throws Exception {
        start();
        listenAs(PEER);
        Map<String, byte[]> answers = Map.of(
                "not LNet", "SSH-2.0-OpenSSH".getBytes(StandardCharsets.US_ASCII),
                "version of the connection request", Bytes.request(Bytes.LITTLE, 1, US),
                "version 1", Bytes.withWord(new byte[8], 0, 0xeebc0ded),
                "version 5", Bytes.hello(Bytes.LITTLE, 5, PEER, US, 7, REFUSAL),
                "type BULK_IN", Bytes.hello(Bytes.LITTLE, 3, PEER, US, 7, BULK_IN),
                "in version 2", Bytes.hello(Bytes.LITTLE, 2, PEER, US, 7, CONTROL));
        answers.forEach((words, answer) -> {
            FakeEngine.Sent message = us.put(PEER, 8);
            expectDial(PEER, 3, CONTROL).send(answer);
            network.settle();
            assertFailed(message, Reason.PROTOCOL_ERROR, false, words);
        });

        assertThat(us.protocolErrors).isEqualTo(answers.size());
    }

    @Test
    void aSendAfterAFailedDialDialsAtOnce() throws Exception {
        start();
        FakeEngine.Sent early = us.put(PEER, 8);
        network.settle();
        assertFailed(early, Reason.NOT_LISTENING, false, "10.0.0.3:988");
        assertThat(us.events).containsExactly("down NOT_LISTENING");
        assertThat(us.link.peers()).isEmpty();

        start(NetConfig.of(PEER));
        FakeEngine.Sent late = us.put(PEER, 8);
        network.settle();

        assertThat(late.succeeded()).isTrue();
    }

    @Test
    void aSilentHostIsTheWaitReasonAndThenTheFault() throws Exception {
        start();
        network.silent.add(Endpoint.of(PEER, port));
        FakeEngine.Sent message = us.put(PEER, 8);
        network.advanceMillis(49_000);
        assertThat(us.link.waitReason(PEER).detail()).contains("10.0.0.3:988");
        assertThat(message.ended).isFalse();

        network.advanceMillis(1000);

        assertFailed(message, Reason.PEER_UNREACHABLE, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("filtered");
        assertThat(network.dialled).allMatch(stream -> stream.closed);
    }

    @Test
    void anUnansweredHelloTimesOut() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);
        network.advanceMillis(50_000);

        assertFailed(message, Reason.TIMED_OUT, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("hello-unanswered");
    }

    @Test
    void aChangedTimeoutHoldsOnARunningLink() throws Exception {
        start();
        listenAs(PEER);
        us.timeoutNanos = 7_000_000_000L;
        FakeEngine.Sent message = us.put(PEER, 8);
        network.advanceMillis(7000);

        assertFailed(message, Reason.TIMED_OUT, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("hello-unanswered");
        assertThat(us.link.tunables()).containsEntry("timeout", 7L);
    }

    @Test
    void aSendDoesNotWaitForAnOldConnectToBeRetried() throws Exception {
        start();
        network.silent.add(Endpoint.of(PEER, port));
        FakeEngine.Sent early = us.put(PEER, 8);
        network.advanceMillis(20_000);
        assertThat(us.link.withdraw(early)).isTrue();

        network.silent.clear();
        start(NetConfig.of(PEER));
        FakeEngine.Sent late = us.put(PEER, 8);
        network.settle();

        assertThat(late.succeeded()).isTrue();
        assertThat(early.ended).isFalse();
    }

    @Test
    void dialsInProgressAreCappedAndTheRestFollow() throws Exception {
        start();
        List<FakeEngine.Sent> messages = new ArrayList<>();
        for (int i = 0; i < DialSlots.COUNT + 3; i++) {
            Nid peer = Nid.fromLong(PEER.toLong() + i);
            network.silent.add(Endpoint.of(peer, port));
            messages.add(us.put(peer, 0));
        }
        us.link.withdraw(messages.get(DialSlots.COUNT));
        network.settle();
        assertThat(network.dialled).hasSize(DialSlots.COUNT);

        network.silent.clear();
        network.dialled.get(0).connectFailure = new LnetException(Reason.PEER_UNREACHABLE, "no ARP answer");
        network.settle();

        assertFailed(messages.get(DialSlots.COUNT + 2), Reason.NOT_LISTENING, false);
    }

    @Test
    void doesNotDialAPeerThatIsNotAllowed() throws Exception {
        allowed = LOWER::equals;
        start();
        FakeEngine.Sent message = us.put(PEER, 8);
        network.settle();

        assertFailed(message, Reason.NOT_ALLOWED, false, "allow-list");
        assertThat(network.dialled).isEmpty();
    }

    @Test
    void ourDialBeatsThatOfALowerNid() throws Exception {
        start();
        listenAs(LOWER);
        us.put(LOWER, 8);
        FakeStream ours = expectDial(LOWER, 3, CONTROL);

        FakeStream theirs = call(LOWER, 1023, greeting(LOWER, 3, 7, CONTROL));

        assertThat(theirs.take()).isEqualTo(ourHello(LOWER, 3, REFUSAL));
        assertThat(ours.ended).isFalse();
    }

    @Test
    void aDialThatHasGotNowhereBeatsNobody() throws Exception {
        start();
        network.silent.add(Endpoint.of(LOWER, port));
        us.put(LOWER, 8);
        network.settle();

        FakeStream theirs = call(LOWER, 1023, greeting(LOWER, 3, 7, CONTROL));

        assertThat(theirs.take()).isEqualTo(Bytes.join(ourHello(LOWER, 3, CONTROL), Bytes.put(US, LOWER, 8, 0)));
    }

    @Test
    void losesToAHigherNidAndThenDialsOnlyWhatIsMissing() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);
        FakeStream ours = expectDial(PEER, 3, CONTROL);
        call(PEER, 1023, greeting(PEER, 3, THEIR_INCARNATION, CONTROL));
        ours.send(Bytes.hello(Bytes.LITTLE, 3, PEER, US, THEIR_INCARNATION, REFUSAL));
        connect(3, BULK_OUT);
        assertThat(message.succeeded()).isTrue();

        network.advanceMillis(500);
        answerDial(PEER, 3, BULK_OUT, BULK_IN);

        assertThat(us.types()).isEqualTo("CIO");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void simultaneousDialsEndInOneSet(int stepsApart) throws Exception {
        us = start(NetConfig.of(US).withConnsPerPeer(2));
        FakeEngine peer = start(NetConfig.of(PEER).withConnsPerPeer(2));
        us.put(PEER, 8);
        for (int i = 0; i < stepsApart; i++) {
            network.step();
        }
        peer.put(US, 8);
        network.advanceMillis(3000);

        for (FakeEngine side : List.of(us, peer)) {
            assertThat(side.types().toCharArray()).containsExactlyInAnyOrder("CIOIO".toCharArray());
            assertThat(side.received).hasSize(1);
            assertThat(side.events).containsExactly("up 5");
        }
    }
}

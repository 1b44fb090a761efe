package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreditTest extends RigTest {
    @Test
    void stopsAtItsLastCreditAndGoesOnWhenSomeReturn() throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(32));
        for (int i = 0; i < 20; i++) {
            rig.put(i);
        }
        PeerConnection connection = peer.awaitRequest().accept(8, 256);
        assertThat(connection.unread()).isEqualTo(8);
        for (int i = 0; i < 20; i++) {
            assertThat(connection.expect(Frame.IMMEDIATE).payload()).hasSize(i);
            connection.send(connection.frames.noop());
        }
    }

    @Test
    void sendsMessagesOfAnySizeInTheOrderGiven() throws Exception {
        PeerConnection connection = connect();
        for (int length : new int[] {1, 8192, 2, 8193}) {
            rig.put(length);
        }
        for (int type : new int[] {Frame.IMMEDIATE, Frame.PUT_REQ, Frame.IMMEDIATE, Frame.PUT_REQ}) {
            connection.expect(type);
        }
    }

    @ParameterizedTest
    @CsvSource({"8, 4", "32, 16", "1, 1"})
    void returnsCreditsAtHalfTheAgreedDepth(int depth, int mark) throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(32));
        PeerConnection connection = peer.dial(peer.frames().request(depth, 257));
        for (int i = 0; i < mark; i++) {
            rig.settle();
            assertThat(connection.noops).isZero();
            connection.send(connection.frames.immediate(new byte[0]));
        }
        rig.settle();
        assertThat(connection.noops).isOne();
        assertThat(connection.credits).isEqualTo(depth);
    }

    @Test
    void putsOwedCreditsOnAMessageThatLeavesAnyway() throws Exception {
        PeerConnection connection = connect();
        connection.send(connection.frames.immediate(new byte[0]));
        rig.settle();
        rig.put(1);
        assertThat(connection.expect(Frame.IMMEDIATE).credits()).isOne();
    }

    @Test
    void answersAndReturnsCreditsWithNoneOfItsOwn() throws Exception {
        PeerConnection connection = connect();
        for (int i = 0; i < 10; i++) {
            rig.put(1);
        }
        rig.engine.verdict = Inbound.Verdict.DROP;
        for (int i = 0; i < 20; i++) {
            connection.send(connection.frames.immediate(new byte[0]));
        }
        connection.send(connection.frames.putRequest(8192, 0));
        rig.settle();
        assertThat(connection.unread()).as("eight messages and a PUT_NAK").isEqualTo(9);
    }

    @Test
    void neverAnswersANoop() throws Exception {
        PeerConnection connection = connect();
        for (int i = 0; i < 50; i++) {
            connection.send(connection.frames.noop());
            rig.settle();
        }
        assertThat(connection.noops).isZero();
        assertThat(connection.ended).isFalse();
    }

    @Test
    void keepsAnIdleConnectionAliveForEver() throws Exception {
        PeerConnection connection = connect();
        rig.pass(Duration.ofSeconds(99));
        assertThat(connection.noops).isZero();
        rig.pass(Duration.ofSeconds(230));
        assertThat(connection.noops).isEqualTo(3);
        assertThat(connection.ended).isFalse();
    }

    @Test
    void findsADeadPeerByItsKeepalive() throws Exception {
        connect();
        peer.host.cut();
        rig.pass(Duration.ofSeconds(101));
        rig.fabric.exhaustRetries();
        rig.settle();
        assertFault(rig.engine.peersDown.get(0), Reason.CONNECTION_LOST, "stopped acknowledging");
    }

    @Test
    void keepsThePutRequestsCreditUntilItsPutDone() throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = rig.registered(new byte[8192]);
        connection.send(connection.frames.putRequest(8192, 0));
        Frame ack = connection.expect(Frame.PUT_ACK);
        assertThat(ack.credits()).isZero();
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), 8192));
        rig.settle();
        rig.put(1);
        assertThat(connection.expect(Frame.IMMEDIATE).credits()).isOne();
    }

    @Test
    void hasNoMoreRequestsOutThanReceivesForTheirAnswers() throws Exception {
        PeerConnection connection = connect();
        Memory sink = rig.registered(new byte[8192]);
        List<Frame> requests = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            rig.get(sink, true);
            requests.add(connection.expect(Frame.GET_REQ));
            connection.send(connection.frames.noop());
        }
        rig.get(sink, true);
        rig.put(1);
        connection.expect(Frame.IMMEDIATE);
        assertThat(connection.unread()).isZero();
        connection.send(
                connection.frames.completion(Frame.GET_DONE, requests.get(3).cookie(), 0));
        connection.expect(Frame.GET_REQ);
    }

    @Test
    void withholdsTheCreditsOfMessagesThatWaitForAMatch() throws Exception {
        PeerConnection connection = connect();
        rig.engine.verdict = Inbound.Verdict.LATER;
        for (int i = 1; i <= 8; i++) {
            connection.send(connection.frames.immediate(Rig.pattern(i)));
        }
        rig.settle();
        assertThat(connection.credits).isZero();
        for (int i = 8; i > 1; i--) {
            rig.engine.store = rig.registered(new byte[i]);
            rig.engine.arrivals.get(i - 1).resume(Inbound.Verdict.ACCEPT);
            assertThat(Rig.contents(rig.engine.store)).isEqualTo(Rig.pattern(i));
        }
        rig.settle();
        assertThat(connection.credits).isEqualTo(7);
    }

    @Test
    void closesWhenNoCreditComesBackInTime() throws Exception {
        PeerConnection connection = connect();
        for (int i = 0; i < 8; i++) {
            rig.put(1);
        }
        Departure starved = rig.put(1);
        rig.pass(Duration.ofSeconds(49));
        assertThat(connection.ended).isFalse();
        rig.pass(Duration.ofSeconds(15));
        assertFault(rig.outcome(starved), Reason.TIMED_OUT, "no credits");
        assertThat(starved.mayHaveArrived).isFalse();
        connection.awaitEnd();
    }

    @Test
    void postsWhatOneStepSendsInOneCall() throws Exception {
        PeerConnection connection = connect();
        long before = rig.host.calls(Call.POST_SENDS);
        for (int i = 0; i < 8; i++) {
            rig.put(100);
        }
        rig.settle();
        assertThat(connection.unread()).isEqualTo(8);
        assertThat(rig.host.calls(Call.POST_SENDS) - before).isOne();
    }
}

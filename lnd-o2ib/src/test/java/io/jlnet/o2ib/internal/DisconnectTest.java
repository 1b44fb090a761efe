package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Giving up on a peer, and a peer that has given up on us. */
class DisconnectTest extends RigTest {
    private static final Fault SILENT = new Fault(Reason.TIMED_OUT, "the rail fell silent");

    @ParameterizedTest
    @CsvSource({"SOFT_ROCE, WINDOW", "CONNECTX5, WINDOW", "CONNECTX3_VF, AUTO"})
    void endsEverythingWithNoTimePassingAndSaysWhatHasLeft(DeviceProfile profile, SinkProtection mode)
            throws Exception {
        PeerConnection connection = connect(profile, mode);
        rig.engine.store = rig.registered(new byte[8192]);
        connection.send(connection.frames.putRequest(8192, 1));
        rig.settle();
        rig.engine.verdict = Inbound.Verdict.LATER;
        connection.send(connection.frames.putRequest(8192, 2));
        rig.settle();
        peer.host.cut();
        List<Departure> stuck = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            stuck.add(rig.put(i % 2 == 0 ? 8192 : 10));
        }
        rig.settle();

        rig.link.disconnect(Rig.PEER, SILENT);

        assertThat(stuck).allMatch(message -> SILENT.equals(rig.outcome(message)));
        assertThat(stuck.subList(0, 8)).allMatch(message -> message.mayHaveArrived);
        assertThat(stuck.subList(8, 12)).noneMatch(message -> message.mayHaveArrived);
        assertThat(rig.engine.arrivals).hasSize(2).allMatch(message -> SILENT.equals(message.failure));
        assertThat(rig.engine.peersDown).containsExactly(SILENT);
        assertThat(rig.host.queuePairs()).isEmpty();
    }

    @Test
    void restartsADialAsOftenAsAskedAndKeepsNothing() throws Exception {
        start(Rig.DEFAULTS.withConnsPerPeer(2));
        peer.host.cut();
        Set<Long> pinned = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            Departure probe = rig.put(Memory.EMPTY);
            if (i % 2 == 0) {
                rig.settle();
            }
            rig.link.disconnect(Rig.PEER, SILENT);
            assertThat(rig.outcome(probe)).isEqualTo(SILENT);
            assertThat(probe.mayHaveArrived).isFalse();
            assertThat(rig.link.peers()).isEmpty();
            assertThat(rig.host.queuePairs()).isEmpty();
            pinned.add(rig.budget.used());
        }
        assertThat(pinned).hasSize(1);
        assertThat(rig.engine.peersDown).hasSize(20);

        peer.host.mend();
        Departure put = rig.put(1);
        peer.accept().expect(Frame.IMMEDIATE);
        assertThat(rig.outcome(put)).isNull();
    }

    @Test
    void endsAnAcceptanceThatWouldHoldUpTheNextDial() throws Exception {
        start();
        rig.host.loseReadyToUse();
        peer.connect();
        Departure waiting = rig.put(1);
        rig.link.disconnect(Rig.PEER, SILENT);
        assertThat(rig.outcome(waiting)).isEqualTo(SILENT);
        assertThat(waiting.mayHaveArrived).isFalse();

        rig.put(1);
        peer.accept().expect(Frame.IMMEDIATE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"given up", "expired", "shut down"})
    void disconnectsAnUnconfirmedConnectionAndNeverRejectsIt(String end) throws Exception {
        start();
        rig.host.loseReadyToUse();
        PeerConnection connection = peer.connect();

        switch (end) {
            case "given up" -> rig.link.disconnect(Rig.PEER, SILENT);
            case "expired" -> rig.pass(Duration.ofSeconds(51));
            default -> rig.stop();
        }

        rig.pass(Duration.ofMillis(100));
        connection.awaitEnd();
        assertThat(peer.host.lateRejections()).isZero();
    }

    @Test
    void leavesAConnectionThatThePeerHasSilentlyReplaced() throws Exception {
        PeerConnection old = connect();
        rig.pass(Duration.ofSeconds(2));
        peer.vanish(old);
        PeerConnection fresh = peer.connect();
        for (int i = 0; i < 4; i++) {
            rig.put(1);
            fresh.expect(Frame.IMMEDIATE);
        }
        rig.pass(Duration.ofSeconds(5));
        assertThat(rig.link.connections()).hasSize(1);
        assertThat(rig.engine.peersDown).isEmpty();
    }

    @Test
    void keepsAnOlderConnectionThatStillAnswers() throws Exception {
        PeerConnection old = connect();
        rig.pass(Duration.ofSeconds(2));
        PeerConnection fresh = peer.connect();
        rig.pass(Duration.ofSeconds(5));
        assertThat(old.noops).isOne();
        rig.put(1);
        rig.put(1);
        old.expect(Frame.IMMEDIATE);
        fresh.expect(Frame.IMMEDIATE);
    }

    @Test
    void dialsOnAKernelThatCannotSetTheAckTimeout() throws Exception {
        start(Rig.DEFAULTS.withAckTimeout(16));
        rig.host.failCall(Call.SET_OPTION, 2, VerbsException.ENOSYS);
        rig.put(1);
        peer.accept().expect(Frame.IMMEDIATE);
        assertThat(rig.host.calls(Call.SET_OPTION)).isEqualTo(2);
    }
}

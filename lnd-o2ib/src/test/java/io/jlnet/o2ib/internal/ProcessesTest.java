package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.Rejection;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.ScriptedPeer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Handshakes with ports and client ids, and the fall-back to the plain NID. */
class ProcessesTest {
    private static final NetConfig CLIENT = NetConfig.of(ClientNids.of(Rig.NID, 0));

    private final Rig rig = new Rig(DeviceProfile.CONNECTX5, true);

    ProcessesTest() throws VerbsException {}

    @AfterEach
    void close() {
        rig.close();
    }

    /** Dials with {@link Rig#PEER} in the request. */
    private static PeerConnection dial(ScriptedPeer from, boolean client, int port, long secret) throws VerbsException {
        Frames say = new Frames(ByteOrder.LITTLE_ENDIAN, Rig.PEER, secret, Rig.NID, 0);
        return from.dial(say.request(8, 257).withPorts(client, port, 0, secret));
    }

    private List<Nid> peers() {
        return rig.link.peers().stream()
                .map(row -> Nid.parse((String) row.fields().get("peer")))
                .toList();
    }

    /** Answers as a kernel does. */
    private void rejectPorts() throws VerbsException {
        PeerConnection first = rig.peer.awaitRequest();
        assertThat(first.handshake.version()).isEqualTo(Frame.VERSION_WITH_PORTS);
        first.reject(Rejection.UNRECOGNISED.encode());
        rig.pass(Duration.ofMillis(250));
    }

    private void acceptPlainRequest(Departure message) throws VerbsException {
        PeerConnection connection = rig.peer.awaitRequest();
        assertThat(connection.handshake.version()).isEqualTo(Frame.VERSION);
        connection.accept(8, 257);
        assertThat(rig.outcome(message)).isNull();
        assertThat(rig.engine.claims).isPositive();
        assertThat(rig.engine.peersDown).isEmpty();
    }

    @Test
    void eachProcessIsItsOwnPeerAndOnesRestartEndsNoOther() throws Exception {
        rig.start(Rig.DEFAULTS);
        List<PeerConnection> others = List.of(
                rig.peer.connect(),
                dial(rig.peer, true, 0, 1),
                dial(rig.peer, true, 0, 2),
                dial(rig.peer, false, 9001, 3));
        PeerConnection old = dial(rig.peer, false, 9002, 4);
        dial(rig.peer, false, 9002, 5);
        old.awaitEnd();
        assertThat(others).allMatch(connection -> connection.established && !connection.ended);
        assertThat(peers())
                .containsExactlyInAnyOrder(
                        Rig.PEER,
                        ClientNids.of(Rig.PEER, 1),
                        ClientNids.of(Rig.PEER, 2),
                        Rig.PEER.withPort(9001),
                        Rig.PEER.withPort(9002));
    }

    @Test
    void anotherHostCannotClaimAServersPort() throws Exception {
        rig.start(Rig.DEFAULTS);
        PeerConnection server = dial(rig.peer, false, 9001, 1);
        dial(rig.addPeer(Nid.parse("10.0.0.3@o2ib")), false, 9001, 2);
        rig.pass(Duration.ofSeconds(1));
        assertThat(server.ended).isFalse();
        assertThat(peers()).containsExactlyInAnyOrder(Rig.PEER.withPort(9001), ClientNids.of(Rig.PEER, 2));
    }

    @Test
    void theAllowListJudgesTheAddressThatARequestComesFrom() throws Exception {
        rig.settings = new DriverSettings(
                988,
                987,
                DriverSettings.Accept.BY_PORT,
                false,
                nid -> nid.withoutPort().equals(Rig.PEER),
                Duration.ofSeconds(50));
        rig.start(Rig.DEFAULTS);
        ScriptedPeer outsider = rig.addPeer(Nid.parse("10.0.0.3@o2ib"));
        assertThat(dial(outsider, true, 0, 1).established).isFalse();
        assertThat(dial(outsider, false, 9001, 2).established).isFalse();
        assertThat(dial(rig.peer, true, 0, 3).established).isTrue();
    }

    @Test
    void aClientDialsAKernelAgainAsItsPlainNid() throws Exception {
        rig.start(CLIENT);
        Departure message = rig.put(1);
        rejectPorts();
        acceptPlainRequest(message);
    }

    @Test
    void aClientDialsAGatewayAsItsPlainNidAtOnce() throws Exception {
        rig.engine.routes = true;
        rig.start(CLIENT);
        acceptPlainRequest(rig.put(1));
    }

    @Test
    void aClientLeavesTheKernelAloneIfAnotherNodeHasThePlainNid() throws Exception {
        rig.engine.plainNidHolder = new Fault(Reason.NID_IN_USE, "process 42 has it");
        rig.start(CLIENT);
        Departure message = rig.put(1);
        rejectPorts();
        assertThat(rig.outcome(message).detail()).contains("one node for each address");
        assertThat(rig.peer.unansweredRequests()).isZero();
    }

    @Test
    void aServerWithAPortNeverFallsBack() throws Exception {
        rig.start(NetConfig.of(Rig.NID.withPort(9001)));
        Departure message = rig.put(1);
        rejectPorts();
        assertThat(rig.outcome(message).detail()).contains("knows no NID with a port");
        assertThat(rig.peer.unansweredRequests()).isZero();
        assertThat(rig.engine.claims).isZero();
    }
}

package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.log.CapturedLog;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.wire.Rejection;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.ScriptedPeer;
import java.nio.ByteOrder;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one peer's misbehaviour costs it, and that it costs another peer nothing. */
class GuardsTest extends RigTest {
    private static final Nid GOOD = Nid.parse("10.0.0.3@o2ib");
    private static final int MIB = 1 << 20;

    private ScriptedPeer good;

    private void prepareWithGoodPeer(DeviceProfile profile) throws Exception {
        prepare(profile);
        good = rig.addPeer(GOOD);
    }

    private void startWith(Limit limit, long value) throws Exception {
        prepareWithGoodPeer(DeviceProfile.CONNECTX5);
        rig.limits.put(limit, value);
        rig.start(Rig.DEFAULTS);
    }

    private void assertServed(PeerConnection connection) throws Exception {
        byte[] data = Rig.pattern(10_000);
        rig.engine.store = rig.registered(new byte[data.length]);
        connection.send(connection.frames.putRequest(data.length, 1));
        Frame ack = connection.expect(Frame.PUT_ACK);
        connection.write(ack.descriptor(), data);
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), data.length));
        assertThat(rig.arrival().finishes).isOne();
        assertThat(Rig.contents(rig.engine.store)).isEqualTo(data);
    }

    private static int refusalOf(ScriptedPeer dialler) throws Exception {
        return dialler.dial(dialler.frames().request(8, 257)).rejectionReason();
    }

    /** Makes requests that are never confirmed, and returns how many were accepted. */
    private int requestSilently(int count) throws Exception {
        peer.host.neverConfirm();
        int accepted = 0;
        for (int i = 0; i < count; i++) {
            accepted += peer.dial(peer.frames().request(8, 257)).established ? 1 : 0;
        }
        return accepted;
    }

    @Test
    void aMalformedPeerLosesItsConnectionsAndFillsNoLog() throws Exception {
        prepareWithGoodPeer(DeviceProfile.CONNECTX5);
        rig.start(Rig.DEFAULTS);
        PeerConnection bystander = good.connect();
        CapturedLog log = new CapturedLog(Guards.class);
        try (log) {
            for (int i = 0; i < 15; i++) {
                PeerConnection bad = peer.connect();
                bad.send(bad.frames.noop().with(bytes -> bytes.putInt(0, 0x0a1b0d0a)));
                bad.awaitEnd();
                peer.dial(peer.frames().request(8, 257).with(bytes -> bytes.putInt(0, 0x0a1b0d0a)));
            }
        }
        assertThat(rig.engine.protocolErrors).isEqualTo(30);
        assertThat(log.lines())
                .hasSize(PeerLog.LINES_PER_PERIOD)
                .allMatch(line -> line.matches("10\\.0\\.0\\.2.* broke the protocol: [ -~]* a wrong magic number"));
        assertServed(bystander);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTX5", "CONNECTX3_VF"})
    void aStalledPeerLosesItsConnectionAndHoldsUpNobody(DeviceProfile profile) throws Exception {
        prepareWithGoodPeer(profile);
        rig.budget = new PinBudget(6 * MIB, "the test's limit");
        rig.start(Rig.DEFAULTS);
        PeerConnection bystander = good.connect();
        PeerConnection stalled = peer.connect();
        rig.engine.store = rig.registered(new byte[MIB]);
        for (int i = 0; i < 8; i++) {
            stalled.send(stalled.frames.putRequest(MIB, i));
        }
        rig.settle();
        assertServed(bystander);
        rig.pass(Duration.ofSeconds(63));
        assertThat(stalled.ended).isTrue();
        assertThat(rig.guards.stalls()).isOne();
        assertServed(bystander);
    }

    @Test
    void connectionsStopAtTheirLimitBothWays() throws Exception {
        startWith(Limit.CONNECTIONS, 2);
        PeerConnection first = peer.connect();
        peer.connect();
        assertThat(refusalOf(good)).isEqualTo(Rejection.NO_RESOURCES);
        Departure dial = rig.message(MessageType.PUT, Memory.EMPTY);
        dial.peer = GOOD;
        assertFault(rig.outcome(rig.send(dial)), Reason.LIMIT_REACHED, "max_connections is 2");
        assertThat(rig.guards.refusals(Limit.CONNECTIONS)).isEqualTo(2);
        first.disconnect();
        rig.settle();
        assertServed(good.connect());
    }

    @Test
    void handshakesThatEndTogetherCannotPassTheLimitOnConnections() throws Exception {
        startWith(Limit.CONNECTIONS, 2);
        for (int i = 0; i < 5; i++) {
            peer.startDial(peer.frames().request(8, 257));
        }
        rig.settle();
        assertThat(rig.link.connections()).hasSize(2);
        assertThat(rig.guards.refusals(Limit.CONNECTIONS)).isEqualTo(3);
    }

    @Test
    void aPeerThatTheEngineHasNoRoomForIsRejected() throws Exception {
        start();
        rig.engine.admitsPeers = false;
        assertThat(refusalOf(peer)).isEqualTo(Rejection.NO_RESOURCES);
    }

    @Test
    void silentRequestsStopAtTheLimitOnHandshakesAndMakeWayForAGoodPeer() throws Exception {
        startWith(Limit.HANDSHAKES, 4);
        assertThat(requestSilently(6)).isEqualTo(4);
        assertThat(rig.guards.refusals(Limit.HANDSHAKES)).isEqualTo(2);
        assertServed(good.connect());
        assertThat(rig.guards.stalls()).isOne();
        rig.pass(Duration.ofSeconds(51));
        assertThat(rig.guards.stalls()).isEqualTo(4);
    }

    @Test
    void aSilentRequestMakesWayForAnyOtherAfterTwoSeconds() throws Exception {
        startWith(Limit.HANDSHAKES, 1);
        requestSilently(1);
        assertThat(refusalOf(good)).isEqualTo(Rejection.NO_RESOURCES);
        rig.pass(Duration.ofSeconds(2));
        assertServed(good.connect());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void silentRequestsCannotKeepThePinnedMemory(boolean limitIsKnown) throws Exception {
        prepareWithGoodPeer(DeviceProfile.CONNECTX5);
        if (limitIsKnown) {
            rig.budget = new PinBudget(2 * MIB, "the test's limit");
        } else {
            rig.host.limitPinnedBytes(2 * MIB);
        }
        rig.start(Rig.DEFAULTS);
        rig.registered(new byte[10_000]);
        assertThat(requestSilently(12)).isBetween(4, 11);
        rig.pass(Duration.ofMillis(100));
        assertServed(good.connect());
    }

    @Test
    void theAllowListHoldsForTheAddressAsWellAsTheNid() throws Exception {
        prepareWithGoodPeer(DeviceProfile.CONNECTX5);
        rig.settings = new DriverSettings(
                988, 987, DriverSettings.Accept.BY_PORT, false, GOOD::equals, Duration.ofSeconds(50));
        rig.start(Rig.DEFAULTS);
        assertThat(peer.dial(good.frames().request(8, 257)).rejectionReason()).isEqualTo(Rejection.FATAL);
        assertThat(good.dial(peer.frames().request(8, 257)).rejectionReason()).isEqualTo(Rejection.FATAL);
        Frames asItself = new Frames(ByteOrder.LITTLE_ENDIAN, Rig.NID, 1, Rig.NID, 0);
        assertThat(peer.dial(asItself.request(8, 257)).rejectionReason()).isEqualTo(Rejection.FATAL);
        assertThat(rig.guards.denials()).isEqualTo(3);
        assertServed(good.connect());
    }
}

package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The passive side of the handshake. */
class AcceptTest extends RigTest {
    private static final int NO_RESOURCES = 2;
    private static final int FATAL = 3;
    private static final int CONN_STALE = 5;

    @ParameterizedTest
    @CsvSource({"8, 257", "16, 256", "4, 32"})
    void grantsAnOfferWhole(int depth, int fragments) throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(16));
        PeerConnection connection = peer.dial(peer.frames().request(depth, fragments));
        Frames ours = new Frames(ByteOrder.LITTLE_ENDIAN, Rig.NID, Rig.STAMP, Rig.PEER, peer.stamp);
        assertThat(connection.handshake.toArray())
                .startsWith(ours.handshake(Frame.CONNACK, depth, fragments).toArray());
    }

    @ParameterizedTest
    @CsvSource({"17, 257, 7", "96, 257, 7", "65535, 65535, 7", "16, 258, 6"})
    void rejectsALargerOfferWithItsOwnLimits(int depth, int fragments, int reason) throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(16));

        PeerConnection connection = peer.dial(peer.frames().request(depth, fragments));

        assertThat(connection.rejectionReason()).isEqualTo(reason);
        assertThat(connection.rejection.getLong(8)).isEqualTo(Rig.STAMP);
        assertThat(connection.rejection.getShort(16)).isEqualTo((short) 16);
        assertThat(connection.rejection.getShort(18)).isEqualTo((short) 257);
    }

    @Test
    void rejectsAnOfferThatItsDeviceCannotMakeWithTheDepthThatItCan() throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(128));
        rig.host.limitQueuePairs(new QueuePair.Capacity(9999, 70, 8, 999));

        PeerConnection tooDeep = peer.dial(peer.frames().request(128, 257));

        assertThat(tooDeep.rejectionReason()).isEqualTo(7);
        assertThat(tooDeep.rejection.getShort(16)).isEqualTo((short) 32);
        assertThat(peer.dial(peer.frames().request(32, 257)).established).isTrue();
    }

    static Stream<Consumer<ByteBuffer>> badRequests() {
        return Stream.of(
                bytes -> bytes.putInt(0, 0x45726963),
                bytes -> bytes.put(Frame.AT_VERSION, (byte) 0x11),
                bytes -> bytes.put(Frame.AT_TYPE, (byte) Frame.CONNACK),
                bytes -> bytes.put(Frame.AT_TYPE, (byte) Frame.NOOP),
                bytes -> bytes.putInt(Frame.AT_LENGTH, 55),
                bytes -> bytes.putInt(Frame.AT_LENGTH, 57),
                bytes -> bytes.putInt(Frame.AT_CHECKSUM, 7),
                bytes -> bytes.putLong(Frame.AT_SOURCE, -1),
                bytes -> bytes.putLong(Frame.AT_SOURCE, 0x00ff_0000_0a00_0002L),
                bytes -> bytes.putLong(Frame.AT_DESTINATION, -1),
                bytes -> bytes.putLong(
                        Frame.AT_DESTINATION, Nid.parse("10.0.0.1@o2ib1").toLong()),
                bytes -> bytes.putChar(48, (char) 0),
                bytes -> bytes.putChar(50, (char) 0),
                bytes -> bytes.putInt(52, 4097),
                bytes -> bytes.limit(0));
    }

    @ParameterizedTest
    @MethodSource("badRequests")
    void rejectsABadRequestAsFatal(Consumer<ByteBuffer> flaw) throws Exception {
        start();
        assertThat(peer.dial(peer.frames().request(8, 257).with(flaw)).rejectionReason())
                .isEqualTo(FATAL);
        assertThat(rig.link.peers()).isEmpty();
    }

    @Test
    void teachesItsIncarnationToAPeerThatKnowsAnOldOne() throws Exception {
        start();
        PeerConnection stale = peer.dial(peer.frames().to(Rig.STAMP - 1).request(8, 257));
        assertThat(stale.rejectionReason()).isEqualTo(CONN_STALE);
        assertThat(stale.rejection.getLong(8)).isEqualTo(Rig.STAMP);
        assertThat(peer.dial(peer.frames().to(Rig.STAMP).request(8, 257)).established)
                .isTrue();
    }

    @Test
    void closesTheOldConnectionsOfAPeerThatRestarted() throws Exception {
        PeerConnection old = connect();
        Departure unanswered = rig.put(8192);
        old.expect(Frame.PUT_REQ);
        long first = peer.stamp++;
        PeerConnection fresh = peer.connect();
        old.awaitEnd();
        assertFault(rig.outcome(unanswered), Reason.PEER_RESTARTED, "restarted");
        assertThat(rig.engine.peersUp).containsExactly(first, peer.stamp);
        rig.put(1);
        fresh.expect(Frame.IMMEDIATE);
    }

    @Test
    void keepsToTheAllowListBothWays() throws Exception {
        prepare(DeviceProfile.SOFT_ROCE);
        rig.settings = new DriverSettings(
                988, 987, DriverSettings.Accept.BY_PORT, false, nid -> false, Duration.ofSeconds(50));
        rig.start(Rig.DEFAULTS);
        assertThat(peer.dial(peer.frames().request(8, 257)).rejectionReason()).isEqualTo(FATAL);
        assertFault(rig.outcome(rig.put(1)), Reason.NOT_ALLOWED, "allow-list");
    }

    @ParameterizedTest
    @CsvSource({"true, 1023, true", "true, 1024, false", "false, 1024, true"})
    void mayRequireAPrivilegedPort(boolean required, int port, boolean accepted) throws Exception {
        prepare(DeviceProfile.SOFT_ROCE);
        DriverSettings usual = rig.settings;
        rig.settings = new DriverSettings(988, 987, usual.accept(), required, usual.allowed(), usual.timeout());
        rig.start(Rig.DEFAULTS);
        peer.dialFrom(port);
        assertThat(peer.dial(peer.frames().request(8, 257)).established).isEqualTo(accepted);
        assertThat(rig.guards.denials()).isEqualTo(accepted ? 0 : 1);
    }

    @Test
    void admitsConnectionsOnlyWithinThePinnedMemoryBudget() throws Exception {
        prepare(DeviceProfile.CONNECTX5);
        rig.budget = new PinBudget(600 << 10, "the test's limit");
        rig.start(Rig.DEFAULTS);
        PeerConnection first = peer.connect();
        peer.connect();
        assertThat(peer.dial(peer.frames().request(8, 257)).rejectionReason()).isEqualTo(NO_RESOURCES);
        assertThat(rig.host.pinnedBytes()).isLessThanOrEqualTo(rig.budget.used());
        first.disconnect();
        rig.settle();
        peer.connect();
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTX5", "SOFT_ROCE"})
    void takesTheFirstMessageAsTheConfirmationThatWasLost(DeviceProfile profile) throws Exception {
        prepare(profile);
        rig.start(Rig.DEFAULTS);
        rig.host.loseReadyToUse();
        rig.engine.store = rig.registered(new byte[5]);
        PeerConnection connection = peer.connect();
        Departure ours = rig.put(1);
        rig.settle();
        assertThat(connection.unread()).isZero();
        connection.send(connection.frames.immediate(Rig.pattern(5)));
        assertThat(rig.arrival().failure).isNull();
        assertThat(Rig.contents(rig.engine.store)).isEqualTo(Rig.pattern(5));
        assertThat(rig.outcome(ours)).isNull();
    }

    @Test
    void dialsByItselfOnceAnUnconfirmedConnectionHasExpired() throws Exception {
        start();
        rig.host.loseReadyToUse();
        PeerConnection unconfirmed = peer.connect();
        rig.put(1);
        rig.pass(Duration.ofSeconds(51));
        unconfirmed.awaitEnd();
        peer.accept().expect(Frame.IMMEDIATE);
    }

    @Test
    void saysThatThePortIsTaken() throws Exception {
        prepare(DeviceProfile.SOFT_ROCE);
        Verbs other = rig.host.open();
        long id = other.createId();
        other.bind(id, (int) Rig.NID.toLong(), 987);
        assertThatThrownBy(() -> rig.start(Rig.DEFAULTS))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.PORT_IN_USE));
        other.destroyId(id);
        other.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1@o2ib", "10.9.9.9@o2ib"})
    void saysThatAnAddressHasNoDevice(String text) throws Exception {
        prepare(DeviceProfile.SOFT_ROCE);
        Nid nid = Nid.parse(text);
        rig.host.withAddressWithoutDevice((int) nid.toLong());
        assertThatThrownBy(() -> rig.start(NetConfig.of(nid)))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.NO_RDMA_DEVICE));
    }
}

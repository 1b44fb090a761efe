package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.wire.Rejection;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The active side of the handshake. */
class DialTest extends RigTest {
    private static final int CONN_RACE = 1;
    private static final int CONN_STALE = 5;
    private static final int RDMA_FRAGS = 6;
    private static final int MSG_QUEUE_SIZE = 7;

    private void assertDelivers(PeerConnection connection, Departure message) {
        assertThat(connection.expect(Frame.IMMEDIATE).payload()).isEqualTo(Rig.contents(message.memory));
        assertThat(rig.outcome(message)).isNull();
    }

    @Test
    void offersWhatAKernelOffers() throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(2).withTos(96).withAckTimeout(14));
        Departure message = rig.put(10);
        PeerConnection connection = peer.accept();
        Frames ours = new Frames(ByteOrder.LITTLE_ENDIAN, Rig.NID, Rig.STAMP, Rig.PEER, 0);
        assertThat(connection.handshake.toArray())
                .isEqualTo(ours.request(8, 257).toArray());
        assertDelivers(connection, message);
        assertThat(rig.engine.peersUp).containsExactly(peer.stamp);
        assertThat(rig.link.connections()).extracting(Listing::line).containsExactly("10.0.0.2@o2ib mtu 4096");
        assertThat(rig.link.peers()).extracting(Listing::line).containsExactly("10.0.0.2@o2ib        [2]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keepsEveryValueThatRejectionsTeach(boolean bigEndian) throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(32));
        peer.order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        Departure message = rig.put(10);
        peer.awaitRequest().reject(MSG_QUEUE_SIZE, 16, 32);
        peer.awaitRequest().reject(RDMA_FRAGS, 16, 32);
        peer.stamp++;
        peer.awaitRequest().reject(CONN_STALE, 16, 32);
        PeerConnection connection = peer.accept();
        assertThat(connection.handshake.depth()).isEqualTo(16);
        assertThat(connection.handshake.maxFragments()).isEqualTo(32);
        assertThat(connection.handshake.destinationStamp()).isEqualTo(peer.stamp);
        assertDelivers(connection, message);
    }

    @Test
    void goesDownToTheFragmentsOfLustre212() throws Exception {
        start();
        rig.put(10);
        peer.awaitRequest().reject(RDMA_FRAGS, 8, 256);
        assertThat(peer.accept().handshake.maxFragments()).isEqualTo(256);
    }

    @ParameterizedTest
    @CsvSource({
        "2, 8, 257, NO_RESOURCES, rejected-no-resources",
        "3, 8, 257, FATAL, rejected-fatal",
        "4, 8, 257, 0x12, rejected-version",
        "6, 8, 257, RDMA_FRAGS, rejected-fragments",
        "6, 8, 0, RDMA_FRAGS, rejected-fragments",
        "6, 8, 258, RDMA_FRAGS, rejected-fragments",
        "7, 8, 257, MSG_QUEUE_SIZE, rejected-queue-depth",
        "7, 0, 257, MSG_QUEUE_SIZE, rejected-queue-depth",
        "8, 8, 257, INVALID_SRV_ID, rejected-service-id",
        "9, 8, 257, EARLY, rejected-early",
        "77, 8, 257, 77, peer-refused"
    })
    void failsOnARejectionThatNoRetryCanMend(int why, int depth, int fragments, String words, String cause)
            throws Exception {
        start();
        Departure message = rig.put(10);
        peer.awaitRequest().reject(why, depth, fragments);
        assertFault(rig.outcome(message), Reason.PEER_REFUSED, words);
        assertThat(rig.outcome(message).diagnosis().cause()).isEqualTo(cause);
        if (why != 4) {
            assertThat(rig.outcome(message).diagnosis().evidence())
                    .contains("we offered queue depth 8, 257", "it has queue depth " + depth + ", " + fragments);
        }
        assertThat(message.mayHaveArrived).isFalse();
        assertThat(peer.unansweredRequests()).isZero();
        assertThat(rig.link.peers()).isEmpty();

        Departure later = rig.put(11);
        assertDelivers(peer.accept(), later);
    }

    @Test
    void namesAnOldPeerAndOneThatIsNotLnet() throws Exception {
        start();
        Departure message = rig.put(10);
        byte[] old = peer.frames().rejection(3, 0, 0);
        old[Frame.AT_VERSION] = 0x11;
        peer.awaitRequest().reject(old);
        assertFault(rig.outcome(message), Reason.PEER_REFUSED, "0x11");
        message = rig.put(10);
        peer.awaitRequest().reject(new byte[] {1, 2, 3});
        assertFault(rig.outcome(message), Reason.PEER_REFUSED);
        assertThat(rig.outcome(message).diagnosis().cause()).isEqualTo("peer-refused");
    }

    @ParameterizedTest
    @CsvSource({"true, wrong-net-number", "false, peer-refused"})
    void aPeerThatDoesNotNameItselfLacksTheNidUnlessOurPortWasHigh(boolean privileged, String cause) throws Exception {
        rig = new Rig(DeviceProfile.SOFT_ROCE, privileged);
        rig.start(Rig.DEFAULTS);
        Departure message = rig.put(10);

        rig.peer.awaitRequest().reject(Rejection.UNRECOGNISED.encode());

        assertThat(rig.outcome(message).diagnosis().cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"1, CONN_RACE, rejected-race", "5, CONN_STALE, rejected-stale"})
    void backsOffAndGivesUpOnEndlessRejections(int why, String words, String cause) throws Exception {
        start();
        Departure message = rig.put(10);
        int attempts = 0;
        for (int tick = 0; tick < 210; tick++) {
            rig.pass(Duration.ofMillis(250));
            for (; peer.unansweredRequests() > 0; attempts++) {
                peer.awaitRequest().reject(why, 8, 257);
            }
        }
        assertFault(rig.outcome(message), Reason.PEER_REFUSED, words);
        assertThat(rig.outcome(message).diagnosis().cause()).isEqualTo(cause);
        assertThat(attempts).isBetween(21, 100);
    }

    @Test
    void usesThePeersConnectionAfterLosingARace() throws Exception {
        start();
        Departure message = rig.put(10);
        PeerConnection ours = peer.awaitRequest();
        PeerConnection theirs = peer.startDial(peer.frames().request(8, 257));
        ours.reject(CONN_RACE, 8, 257);
        assertDelivers(theirs, message);
        rig.pass(Duration.ofSeconds(5));
        assertThat(rig.link.connections()).hasSize(1);
        assertThat(rig.engine.peersDown).isEmpty();
    }

    @Test
    void keepsBothConnectionsOfARaceThatBothAccept() throws Exception {
        start();
        rig.put(10);
        PeerConnection ours = peer.awaitRequest();
        PeerConnection theirs = peer.connect();
        ours.accept(8, 256);
        theirs.expect(Frame.IMMEDIATE);
        rig.put(1);
        rig.put(2);
        ours.expect(Frame.IMMEDIATE);
        theirs.expect(Frame.IMMEDIATE);
        assertThat(rig.engine.peersUp).hasSize(1);
    }

    static Stream<Consumer<ByteBuffer>> badAcknowledgements() {
        return Stream.of(
                bytes -> bytes.putInt(0, 7),
                bytes -> bytes.put(Frame.AT_VERSION, (byte) 0x11),
                bytes -> bytes.put(Frame.AT_TYPE, (byte) Frame.CONNREQ),
                bytes -> bytes.putInt(Frame.AT_CHECKSUM, 7),
                bytes -> bytes.put(Frame.AT_SOURCE, (byte) 7),
                bytes -> bytes.put(Frame.AT_DESTINATION, (byte) 7),
                bytes -> bytes.putLong(Frame.AT_DESTINATION_STAMP, 7),
                bytes -> bytes.putChar(48, (char) 9),
                bytes -> bytes.putChar(48, (char) 0),
                bytes -> bytes.putChar(50, (char) 258),
                bytes -> bytes.putInt(52, 4097));
    }

    @ParameterizedTest
    @MethodSource("badAcknowledgements")
    void disconnectsAfterABadAcknowledgement(Consumer<ByteBuffer> flaw) throws Exception {
        start();
        Departure message = rig.put(10);
        PeerConnection connection = peer.awaitRequest();
        connection.answer(connection.frames.handshake(Frame.CONNACK, 8, 256).with(flaw));
        assertFault(rig.outcome(message), Reason.PROTOCOL_ERROR);
        connection.awaitEnd();
    }

    @Test
    void dialsTheWholeSetUsesItInTurnAndAgainOnlyAfterTheLastIsLost() throws Exception {
        start(Rig.DEFAULTS.withConnsPerPeer(4));
        rig.put(1);
        List<PeerConnection> set = List.of(peer.accept(), peer.accept(), peer.accept(), peer.accept());
        set.get(0).expect(Frame.IMMEDIATE);
        for (int i = 0; i < 8; i++) {
            rig.put(1);
        }
        rig.settle();
        assertThat(set).allMatch(connection -> connection.unread() == 2);

        set.subList(1, 4).forEach(PeerConnection::disconnect);
        rig.settle();
        assertThat(rig.outcome(rig.put(1))).isNull();
        assertThat(peer.unansweredRequests()).isZero();
        assertThat(rig.engine.peersDown).isEmpty();

        set.get(0).disconnect();
        rig.until("the peer going down", () -> rig.engine.peersDown.size() == 1);
        rig.put(1);
        rig.until("four requests", () -> peer.unansweredRequests() == 4);
        assertThat(peer.awaitRequest().handshake.destinationStamp()).isZero();
    }

    @Test
    void tellsAnAbsentHostFromOneThatDoesNotListen() throws Exception {
        start();
        Departure absent = rig.message(MessageType.PUT, Memory.EMPTY);
        absent.peer = Nid.parse("10.0.0.3@o2ib");
        assertFault(rig.outcome(rig.send(absent)), Reason.PEER_UNREACHABLE, "10.0.0.3");
        rig.fabric.host(0x0a000004);
        Departure deaf = rig.message(MessageType.PUT, Memory.EMPTY);
        deaf.peer = Nid.parse("10.0.0.4@o2ib");
        assertFault(rig.outcome(rig.send(deaf)), Reason.NOT_LISTENING, "port 987");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesUpOnASilentPeer(boolean managerGivesUpFirst) throws Exception {
        start();
        peer.host.cut();
        Departure message = rig.put(10);
        rig.pass(Duration.ofSeconds(49));
        assertThat(message.endings).isZero();
        assertFault(rig.link.waitReason(Rig.PEER), Reason.PEER_UNREACHABLE);
        assertThat(rig.link.waitReason(Rig.PEER).diagnosis().cause()).isEqualTo("rdma-unanswered");
        if (managerGivesUpFirst) {
            rig.fabric.exhaustRetries();
        } else {
            rig.pass(Duration.ofSeconds(2));
        }
        assertFault(rig.outcome(message), Reason.PEER_UNREACHABLE, "10.0.0.2");
    }

    @Test
    void givesBackAMessageOnlyWhileNothingOfItIsSent() throws Exception {
        start();
        Departure first = rig.put(10);
        Departure second = rig.put(8192);
        first.withdrawn = rig.link.withdraw(first);
        assertThat(first.withdrawn).isTrue();
        peer.accept().expect(Frame.PUT_REQ);
        assertThat(rig.link.withdraw(second)).isFalse();
    }

    @Test
    void dialsWithoutPrivilegeAndSaysThatItCannotBeDialled() throws Exception {
        rig = new Rig(DeviceProfile.SOFT_ROCE, false);
        rig.start(Rig.DEFAULTS);
        assertThat(rig.link.dialOnlyReason()).contains("CAP_NET_BIND_SERVICE", "(no-low-port)");
        Departure message = rig.put(10);
        assertDelivers(rig.peer.accept(), message);
    }

    @Test
    void blamesItsOwnDeviceWhenAnAcceptedQueuePairCannotGetReady() throws Exception {
        start();
        rig.host.failToGetReady();
        Departure put = rig.put(1);
        PeerConnection connection = peer.awaitRequest();
        connection.answer(connection.frames.handshake(Frame.CONNACK, 8, 256));
        assertFault(rig.outcome(put), Reason.DEVICE_ERROR, "could not make the queue pair ready");
    }
}

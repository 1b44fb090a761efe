package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.log.CapturedLog;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.connection.LinkResources;
import io.jlnet.o2ib.internal.verbs.QueuePair.Capacity;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.VerbsPeer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A device that refuses, breaks or goes away, and closing in the worst states. */
class DeviceFaultTest extends RigTest {
    private static final int EIO = 5;

    /** Moves bulk data both ways on a connection of the driver's, for as long as that works. */
    private boolean tryTraffic() throws Exception {
        Departure put = rig.put(Memory.wrap(ByteBuffer.wrap(Rig.pattern(8192))));
        rig.settle();
        if (peer.unansweredRequests() == 0) {
            return false;
        }
        PeerConnection connection = peer.awaitRequest();
        connection.answer(connection.frames.handshake(Frame.CONNACK, 8, 256));
        rig.settle();
        if (connection.ended) {
            return false;
        }
        long cookie = connection.expect(Frame.PUT_REQ).cookie();
        connection.send(connection.frames.putAck(cookie, 0, peer.sink(8192).describe(4096, 4096)));
        rig.pass(Duration.ofSeconds(1));
        boolean worked = rig.outcome(put) == null;
        connection.disconnect();
        rig.settle();
        return worked;
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"ACCEPT", "REJECT", "POLL", "REQUEST_NOTIFICATION", "CONNECT_TO_ITSELF"})
    void aFailedCallFailsWhatNeededItAndLeavesNothingBehind(Call call) throws Exception {
        int failures = 0;
        for (int nth = 1; nth <= 3; nth++) {
            prepare(DeviceProfile.CONNECTX5);
            rig.host.failCall(call, nth, EIO);
            try {
                rig.start(Rig.DEFAULTS.withWindowsOnDemand(false).withTos(8).withAckTimeout(12));
                if (!tryTraffic()) {
                    failures++;
                    rig.pass(Duration.ofSeconds(1));
                    assertThat(tryTraffic()).as("the next attempt").isTrue();
                }
            } catch (LnetException e) {
                failures++;
            }
            closeRig();
        }
        assertThat(failures).isPositive();
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "CREATE_COMPLETION_QUEUE",
                "CREATE_QUEUE_PAIR",
                "REGISTER",
                "ALLOCATE_WINDOW",
                "POST_RECEIVES",
                "SET_OPTION",
                "ACCEPT"
            })
    void aFailedCallRejectsARequestForLackOfResources(Call call) throws Exception {
        start(Rig.DEFAULTS.withAckTimeout(12).withWindowsOnDemand(false));
        rig.host.failCall(call, 1, EIO);
        assertThat(peer.dial(peer.frames().request(8, 257)).rejectionReason()).isEqualTo(2);
        assertThat(peer.connect().established).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "9999, 9999, 8, 0, 128",
        "9999, 9999, 1, 999, 128",
        "40, 9999, 8, 999, 16",
        "9999, 70, 8, 999, 32",
        "9999, 18, 8, 999, 8"
    })
    void stepsDownUntilTheDeviceAgrees(int sends, int receives, int sges, int inline, int leastDepth) throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(128));
        rig.host.limitQueuePairs(new Capacity(sends, receives, sges, inline));
        Departure put = rig.put(Node.MTU);
        PeerConnection connection = peer.accept();
        assertThat(connection.handshake.depth()).isBetween(leastDepth, (receives - 2) / 2);
        VerbsPeer.Sink sink = peer.sink(Node.MTU);
        int[] pages = IntStream.range(0, 256).map(i -> 4096).toArray();
        connection.send(
                connection.frames.putAck(connection.expect(Frame.PUT_REQ).cookie(), 0, sink.describe(pages)));
        assertThat(rig.outcome(put)).isNull();
        assertThat(sink.contents(Node.MTU)).isEqualTo(Rig.pattern(Node.MTU));
    }

    @Test
    void saysOnceThatQueuePairsAreSmallerThanWanted() throws Exception {
        start();
        try (CapturedLog log = new CapturedLog(LinkResources.class)) {
            peer.connect();
            assertThat(log.lines()).isEmpty();
            rig.host.limitQueuePairs(new Capacity(9999, 9999, 2, 999));
            peer.connect();
            peer.connect();
            assertThat(log.lines()).singleElement().asString().contains("mlx5_0", "2 of 4", "Invalid argument");
        }
    }

    @Test
    void neverOffersADepthAtWhichAKernelSendsNoopsWithoutEnd() throws Exception {
        start();
        rig.host.limitQueuePairs(new Capacity(9999, 4, 8, 999));
        assertFault(rig.outcome(rig.put(1)), Reason.DEVICE_ERROR, "Invalid argument");
    }

    @ParameterizedTest
    @EnumSource(DeviceProfile.class)
    void fitsTheGreatestDepthOnManyConnections(DeviceProfile profile) throws Exception {
        prepare(profile);
        rig.start(Rig.DEFAULTS.withPeerCredits(255));
        for (int i = 0; i < 6; i++) {
            assertThat(peer.dial(peer.frames().request(255, 257)).handshake.depth())
                    .isEqualTo(255);
        }
    }

    @Test
    void refusesWindowsOnADeviceWithoutThem() throws Exception {
        prepare(DeviceProfile.CONNECTX3_VF);
        assertThatThrownBy(() -> rig.start(Rig.DEFAULTS.withSinkProtection(SinkProtection.WINDOW)))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.BAD_ARGUMENT))
                .hasMessageContaining("type 2");
    }

    @Test
    void losesOnlyTheQueuePairThatBroke() throws Exception {
        PeerConnection broken = connect();
        PeerConnection sound = peer.connect();
        rig.host.breakQueuePair(rig.host.queuePairs().get(0).number());
        broken.awaitEnd();
        rig.put(1);
        sound.expect(Frame.IMMEDIATE);
        assertThat(rig.engine.peersDown).isEmpty();
    }

    @Test
    void startsAfreshAfterACompletionQueueFails() throws Exception {
        PeerConnection connection = connect();
        rig.host.failCall(Call.POLL, 1, EIO);
        connection.awaitEnd();
        assertFault(rig.engine.peersDown.get(0), Reason.DEVICE_ERROR, "completion queue");
        assertThat(tryTraffic()).isTrue();
    }

    @Test
    void followsItsPort() throws Exception {
        connect();
        rig.host.portDown();
        rig.until("the link going down", () -> !rig.engine.up);
        Departure put = rig.put(1);
        rig.host.portUp();
        assertThat(rig.outcome(put)).isNull();
        assertThat(rig.engine.up).isTrue();
    }

    @Test
    void staysUpWhenABondFailsOverWithinOneDevice() throws Exception {
        start();
        rig.host.changeAddress();
        rig.settle();
        assertThat(rig.engine.up).isTrue();
        assertThat(peer.connect().established).isTrue();
    }

    @Test
    void goesDownWhenItsAddressLeavesTheDevice() throws Exception {
        start();
        rig.host.failCall(Call.BIND, 1, VerbsException.ENODEV);
        rig.host.changeAddress();
        rig.until("the link going down", () -> !rig.engine.up);
        assertFault(rig.outcome(rig.put(1)), Reason.DEVICE_ERROR, "the address has left");
    }

    @Test
    void failsEverythingWhenItsDeviceIsRemoved() throws Exception {
        connect();
        Departure put = rig.put(8192);
        rig.settle();
        rig.host.removeDevice();
        rig.pass(Duration.ofSeconds(1));
        assertFault(rig.outcome(put), Reason.DEVICE_ERROR, "mlx5_0");
        assertFault(rig.outcome(rig.put(Memory.EMPTY)), Reason.DEVICE_ERROR, "mlx5_0");
        assertThat(rig.engine.up).isFalse();
    }

    @Test
    void keepsToTheDriversOwnTimeout() throws Exception {
        connect();
        rig.engine.timeoutNanos = Duration.ofSeconds(8).toNanos();
        peer.host.cut();
        Departure put = rig.put(1);
        rig.pass(Duration.ofSeconds(13));
        assertFault(rig.outcome(put), Reason.TIMED_OUT, "within 8 s");
        assertThat(rig.link.tunables()).containsEntry("timeout", 8L);
    }

    @Test
    void closesAConnectionWhoseSendsNeverComplete() throws Exception {
        connect();
        peer.host.cut();
        Departure put = rig.put(1);
        rig.pass(Duration.ofSeconds(64));
        assertFault(rig.outcome(put), Reason.TIMED_OUT, "did not complete");
        assertThat(put.mayHaveArrived).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"SOFT_ROCE, WINDOW", "CONNECTX5, WINDOW", "CONNECTX3_VF, AUTO", "CONNECTX3, NONE"})
    void closesWithADeadPeerAndTransfersInEveryState(DeviceProfile profile, SinkProtection mode) throws Exception {
        PeerConnection connection = connect(profile, mode);
        Memory heap = Memory.wrap(ByteBuffer.allocate(8192));
        for (Memory store : List.of(heap, rig.registered(new byte[8192]))) {
            rig.engine.store = store;
            connection.send(connection.frames.putRequest(8192, 1));
            rig.settle();
        }
        rig.engine.verdict = Inbound.Verdict.LATER;
        connection.send(connection.frames.putRequest(8192, 2));
        List<Departure> stuck = new ArrayList<>(List.of(rig.put(heap), rig.get(rig.engine.store, true)));
        rig.settle();
        peer.host.cut();
        for (int i = 0; i < 12; i++) {
            stuck.add(rig.put(i * 1000));
        }
        Departure dialling = rig.message(MessageType.PUT, heap);
        dialling.peer = Nid.parse("10.0.0.3@o2ib");
        rig.fabric.host(0x0a000003).cut();
        stuck.add(rig.send(dialling));
        rig.settle();
        rig.stop();
        stuck.forEach(message -> assertFault(message.failure, Reason.SHUT_DOWN, "shut down"));
        assertThat(rig.engine.arrivals).hasSize(3).allMatch(message -> message.failure != null);
        assertThat(rig.host.pinnedBytes()).isZero();
    }

    @Test
    void closesWhileRequestsAreComingIn() throws Exception {
        start(Rig.DEFAULTS.withConnsPerPeer(4));
        Departure put = rig.put(1);
        List<PeerConnection> requests = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            requests.add(peer.startDial(peer.frames().request(8, 257)));
        }
        rig.stop();
        assertFault(put.failure, Reason.SHUT_DOWN);
        assertThat(requests).allMatch(request -> request.ended);
    }
}

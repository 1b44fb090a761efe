package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Arrival;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers whose bytes the peer writes, and what it may write. */
class SinkTest extends RigTest {
    private static final int SIZE = 10_000;
    private static final byte[] DATA = Rig.pattern(SIZE);

    static Stream<Arguments> guardedModes() {
        return Stream.of(true, false)
                .flatMap(registered -> Stream.of(
                        arguments(DeviceProfile.SOFT_ROCE, SinkProtection.AUTO, registered),
                        arguments(DeviceProfile.CONNECTX5, SinkProtection.WINDOW, registered),
                        arguments(DeviceProfile.CONNECTX3, SinkProtection.REGISTRATION, registered),
                        arguments(DeviceProfile.CONNECTX3_VF, SinkProtection.AUTO, registered)));
    }

    static Stream<Arguments> allModes() {
        return Stream.concat(
                guardedModes(),
                Stream.of(
                        arguments(DeviceProfile.SOFT_ROCE, SinkProtection.WINDOW, true),
                        arguments(DeviceProfile.CONNECTX5, SinkProtection.NONE, true),
                        arguments(DeviceProfile.CONNECTX5, SinkProtection.NONE, false)));
    }

    /** Returns a sink with other bytes on both sides of it. */
    private Memory sink(boolean registered) throws LnetException {
        byte[] zeros = new byte[SIZE + 200];
        return (registered ? rig.registered(zeros) : Memory.wrap(ByteBuffer.wrap(zeros))).slice(101, SIZE);
    }

    private Frame offer(PeerConnection connection, boolean registered) throws Exception {
        rig.engine.store = sink(registered);
        connection.send(connection.frames.putRequest(SIZE, 0x0102030405060708L));
        Frame ack = connection.expect(Frame.PUT_ACK);
        assertThat(ack.cookie()).isEqualTo(0x0102030405060708L);
        assertThat(ack.descriptor().length()).isEqualTo(SIZE);
        return ack;
    }

    private static void fill(PeerConnection connection, Frame ack) throws Exception {
        connection.write(ack.descriptor(), DATA);
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), SIZE));
    }

    private void assertStored() {
        assertThat(rig.arrival().finishes).isOne();
        assertThat(rig.arrival().failure).isNull();
        assertThat(Rig.contents(rig.engine.store)).isEqualTo(DATA);
    }

    private void assertRefusesWrite(PeerConnection connection, Frame request, int offset) throws Exception {
        Frame.Descriptor sink = request.descriptor();
        connection.write(sink.key(), sink.fragments().get(0).address() + offset, new byte[1]);
        connection.awaitEnd();
        assertThat(connection.sendFailure).isEqualTo(Completions.REMOTE_ACCESS_ERROR);
        assertThat(rig.fabric.takeViolations()).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("guardedModes")
    void aKeyDiesWithItsTransfer(DeviceProfile profile, SinkProtection mode, boolean registered) throws Exception {
        PeerConnection connection = connect(profile, mode);
        Frame ack = offer(connection, registered);
        fill(connection, ack);
        assertStored();
        assertRefusesWrite(connection, ack, 0);
    }

    @ParameterizedTest
    @MethodSource("guardedModes")
    void aKeyOpensNoByteOutsideItsTransfer(DeviceProfile profile, SinkProtection mode, boolean registered)
            throws Exception {
        connect(profile, mode);
        for (int offset : new int[] {-1, SIZE}) {
            PeerConnection connection = peer.connect();
            assertRefusesWrite(connection, offer(connection, registered), offset);
            assertThat(rig.arrival().failure).isNotNull();
        }
    }

    @Test
    void aWindowsKeyWorksOnItsOwnQueuePairOnly() throws Exception {
        PeerConnection connection = connect();
        Frame ack = offer(connection, true);
        assertRefusesWrite(peer.connect(), ack, 0);
        fill(connection, ack);
        assertStored();
    }

    @ParameterizedTest
    @MethodSource("allModes")
    void keepsAPutThatWasWholeBeforeThePeerLeft(DeviceProfile profile, SinkProtection mode, boolean registered)
            throws Exception {
        PeerConnection connection = connect(profile, mode);
        fill(connection, offer(connection, registered));
        peer.disconnectOnceSent(connection);
        assertStored();
    }

    @ParameterizedTest
    @MethodSource("allModes")
    void goesOnPastTheWrapOfAKey(DeviceProfile profile, SinkProtection mode, boolean registered) throws Exception {
        PeerConnection connection = connect(profile, mode);
        // The in-memory verbs start a window's key three short of its wrap, and a connection has at most 16 windows.
        for (int i = 0; i < 64; i++) {
            fill(connection, offer(connection, registered));
            assertStored();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 0, 2, 8", "false, 16, 16, 16"})
    void makesWindowsAsTransfersNeedThem(boolean onDemand, int idle, int forOne, int forFive) throws Exception {
        start(Rig.DEFAULTS.withWindowsOnDemand(onDemand));
        long probed = rig.host.calls(Call.ALLOCATE_WINDOW);
        PeerConnection connection = peer.connect();
        assertThat(rig.host.calls(Call.ALLOCATE_WINDOW) - probed).isEqualTo(idle);
        offer(connection, true);
        assertThat(rig.host.calls(Call.ALLOCATE_WINDOW) - probed).isEqualTo(forOne);
        for (int i = 1; i < 5; i++) {
            offer(connection, true);
        }
        assertThat(rig.host.calls(Call.ALLOCATE_WINDOW) - probed).isEqualTo(forFive);
    }

    @Test
    void addsWindowsBeforeAKeyRepeats() throws Exception {
        PeerConnection connection = connect();
        Set<Integer> keys = new HashSet<>();
        for (int i = 0; i < 1100; i++) {
            Frame ack = offer(connection, true);
            assertThat(keys.add(ack.descriptor().key())).isTrue();
            fill(connection, ack);
        }
    }

    @Test
    void aRefusedFirstWindowFailsOnlyItsTransfer() throws Exception {
        PeerConnection connection = connect();
        rig.host.failCall(Call.ALLOCATE_WINDOW, 1, VerbsException.ENOMEM);
        rig.engine.store = sink(true);
        connection.send(connection.frames.putRequest(SIZE, 1));
        assertThat(connection.expect(Frame.PUT_NAK).status()).isNegative();

        fill(connection, offer(connection, true));
        assertStored();
    }

    @Test
    void transfersTakeTurnsWhenMoreWindowsAreRefused() throws Exception {
        PeerConnection connection = connect();
        Frame first = offer(connection, true);
        offer(connection, true);
        rig.host.failCall(Call.ALLOCATE_WINDOW, 1, VerbsException.ENOMEM);
        rig.engine.store = sink(true);
        connection.send(connection.frames.putRequest(SIZE, 1));
        rig.settle();
        assertThat(connection.unread()).isZero();

        fill(connection, first);
        fill(connection, connection.expect(Frame.PUT_ACK));
        assertStored();
    }

    @Test
    void asksAgainLaterForWindowsThatWereRefused() throws Exception {
        PeerConnection connection = connect();
        fill(connection, offer(connection, true));
        long before = rig.host.calls(Call.ALLOCATE_WINDOW);
        rig.host.failCall(Call.ALLOCATE_WINDOW, 1, VerbsException.ENOMEM);
        for (int i = 0; i < 200; i++) {
            fill(connection, offer(connection, true));
        }
        assertThat(rig.host.calls(Call.ALLOCATE_WINDOW)).isEqualTo(before + 1);
        for (int i = 0; i < 200; i++) {
            fill(connection, offer(connection, true));
        }
        assertThat(rig.host.calls(Call.ALLOCATE_WINDOW)).isGreaterThan(before + 2);
    }

    @Test
    void holdsASinkUntilTheDeviceHasShutIt() throws Exception {
        PeerConnection connection = connect();
        offer(connection, true);
        Arrival arrival = rig.arrival();
        rig.host.removeDevice();
        rig.settle();
        assertThat(arrival.finishes).isZero();
        rig.pass(Duration.ofSeconds(1));
        assertFault(arrival.failure, Reason.DEVICE_ERROR, "mlx5_0");
        assertThat(rig.host.queuePairs()).isEmpty();
    }

    @Test
    void asksABigEndianSourceForJustWhatFits() throws Exception {
        start();
        peer.order = ByteOrder.BIG_ENDIAN;
        PeerConnection connection = peer.connect();
        rig.engine.store = sink(true);
        connection.send(connection.frames.putRequest(Node.MTU, 5));
        Frame ack = connection.expect(Frame.PUT_ACK);
        assertThat(ack.cookie()).isEqualTo(5);
        assertThat(ack.descriptor().length()).isEqualTo(SIZE);
        fill(connection, ack);
        assertStored();
    }

    @Test
    void takesAPutRequestOfAnyLength() throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = sink(true);
        connection.send(connection.frames.putRequest(1, 5));
        assertThat(connection.expect(Frame.PUT_ACK).descriptor().length()).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"ACCEPT", "DROP"})
    void declinesWithStatusZeroWhenItWantsNoBytes(Inbound.Verdict verdict) throws Exception {
        PeerConnection connection = connect();
        rig.engine.verdict = Inbound.Verdict.LATER;
        connection.send(connection.frames.putRequest(SIZE, 5));
        Arrival held = rig.arrival();
        connection.send(connection.frames.putRequest(SIZE, 6));
        rig.settle();
        held.resume(verdict);
        Frame nak = connection.expect(Frame.PUT_NAK);
        assertThat(List.of(nak.cookie(), nak.status(), nak.credits())).containsExactly(5L, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void declinesWithAnErrnoWhenItCannotPinTheSink(boolean registered) throws Exception {
        PeerConnection connection = connect(DeviceProfile.CONNECTX3_VF, SinkProtection.AUTO);
        rig.engine.store = sink(registered);
        rig.host.failCall(Call.REGISTER, 1, VerbsException.ENOMEM);
        connection.send(connection.frames.putRequest(SIZE, 5));
        Frame nak = connection.expect(Frame.PUT_NAK);
        assertThat(List.of(nak.status(), nak.credits())).containsExactly(-12, 1);
        assertFault(rig.arrival().failure, Reason.OUT_OF_MEMORY, "ulimit -l");
        fill(connection, offer(connection, registered));
        assertStored();
    }

    @Test
    void failsAPutWhoseSourceReportsAnError() throws Exception {
        PeerConnection connection = connect();
        Frame ack = offer(connection, true);
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), -5));
        assertFault(rig.arrival().failure, Reason.REMOTE_ERROR, "errno 5");
        assertRefusesWrite(connection, ack, 0);
    }

    @Test
    void fetchesDirectlyOnlyAnExactUnroutedGetAboveTheThreshold() throws Exception {
        PeerConnection connection = connect();
        rig.get(sink(true), false);
        rig.get(sink(true).slice(0, 3976), true);
        Departure routed = rig.message(MessageType.GET, sink(true));
        routed.exactLength = true;
        routed.header.destination = Nid.parse("10.1.0.9@tcp");
        rig.send(routed);
        for (int i = 0; i < 3; i++) {
            assertThat(connection.expect(Frame.IMMEDIATE).payload()).isEmpty();
        }
        rig.get(sink(true).slice(0, 3977), true);
        assertThat(connection.expect(Frame.GET_REQ).descriptor().length()).isEqualTo(3977);
    }

    @ParameterizedTest
    @CsvSource({"WINDOW, 10000", "WINDOW, 64", "WINDOW, 0", "REGISTRATION, 10000", "REGISTRATION, 64"})
    void reportsTheCountOfAGet(SinkProtection mode, int count) throws Exception {
        PeerConnection connection = connect(DeviceProfile.CONNECTX5, mode);
        Departure get = rig.get(sink(true), true);
        Frame request = connection.expect(Frame.GET_REQ);
        connection.write(request.descriptor(), DATA);
        connection.send(connection.frames.completion(Frame.GET_DONE, request.cookie(), count));
        assertThat(rig.outcome(get)).isNull();
        assertThat(get.fetchedCount).isEqualTo(count);
        assertThat(Rig.contents(get.memory)).isEqualTo(DATA);
        assertRefusesWrite(connection, request, 0);
    }

    @ParameterizedTest
    @CsvSource({"-61, NO_MATCH, false", "-5, REMOTE_ERROR, false", "10001, PROTOCOL_ERROR, true"})
    void failsAGetByItsStatus(int status, Reason reason, boolean closes) throws Exception {
        PeerConnection connection = connect();
        Departure get = rig.get(sink(true), true);
        long cookie = connection.expect(Frame.GET_REQ).cookie();
        connection.send(connection.frames.completion(Frame.GET_DONE, cookie, status));
        assertFault(rig.outcome(get), reason);
        assertThat(connection.ended).isEqualTo(closes);
    }

    @Test
    void keepsItsCreditsWhenAGetsSinkCannotBePinned() throws Exception {
        PeerConnection connection = connect(DeviceProfile.CONNECTX3_VF, SinkProtection.AUTO);
        Memory sink = sink(true);
        for (int i = 0; i < 10; i++) {
            rig.host.failCall(Call.REGISTER, 1, VerbsException.ENOMEM);
            Departure get = rig.get(sink, true);
            assertFault(rig.outcome(get), Reason.OUT_OF_MEMORY, "ulimit -l");
            assertThat(get.mayHaveArrived).isFalse();
        }
        rig.get(sink, true);
        connection.expect(Frame.GET_REQ);
    }

    @Test
    void makesTransfersWaitForAWindowOrASlot() throws Exception {
        start(Rig.DEFAULTS.withPeerCredits(128));
        PeerConnection connection = peer.dial(peer.frames().request(128, 257));
        for (boolean registered : new boolean[] {true, false}) {
            rig.engine.store = sink(registered);
            for (int i = 0; i < 100; i++) {
                connection.send(connection.frames.putRequest(SIZE, i));
            }
            rig.settle();
            assertThat(connection.unread()).isEqualTo(registered ? 64 : 8);
            for (int i = 0; i < 100; i++) {
                fill(connection, connection.expect(Frame.PUT_ACK));
            }
            assertStored();
        }
    }

    @ParameterizedTest
    @CsvSource({"SOFT_ROCE, 2", "CONNECTX5, 4"})
    void onlySoftRoceKeepsABindFromQueueingBehindOtherWork(DeviceProfile profile, int exposed) throws Exception {
        connect(profile, SinkProtection.WINDOW);
        peer.host.cut();
        List<Departure> gets = new ArrayList<>();
        // The first two get their windows together, and so are bound together.
        for (int batch = 0; batch < 2; batch++) {
            gets.add(rig.get(rig.registered(new byte[SIZE]), true));
            gets.add(rig.get(rig.registered(new byte[SIZE]), true));
            rig.settle();
        }
        rig.link.disconnect(Rig.PEER, new Fault(Reason.TIMED_OUT, "cut"));
        assertThat(gets)
                .allMatch(get -> rig.outcome(get) != null)
                .filteredOn(get -> get.mayHaveArrived)
                .hasSize(exposed);
    }
}

package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.VerbsPeer.Sink;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the driver does at the pinned-memory limit. */
class BudgetTest extends RigTest {
    private static final int MIB = 1 << 20;

    private void start(long limit, NetConfig config) throws Exception {
        prepare(DeviceProfile.CONNECTX3_VF);
        rig.budget = new PinBudget(limit, "the test's limit");
        rig.start(config);
    }

    /** Leaves room for the pool's one MiB, two connections, and then as many whole MiB as given. */
    private PeerConnection connectWithRoomFor(int mib) throws Exception {
        start((1L + mib) * MIB + MIB / 2, Rig.DEFAULTS);
        rig.engine.store = rig.registered(new byte[MIB]);
        return peer.connect();
    }

    private static Frame offer(PeerConnection connection, long cookie) throws Exception {
        connection.send(connection.frames.putRequest(MIB, cookie));
        return connection.expect(Frame.PUT_ACK);
    }

    private static void finish(PeerConnection connection, Frame ack) throws Exception {
        connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), MIB));
    }

    private static long directBytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
    }

    @Test
    void allocatesNothingForAConnectionThatDoesNotFit() throws Exception {
        start(MIB, Rig.DEFAULTS.withPeerCredits(128));
        long before = directBytes();
        assertFault(rig.outcome(rig.put(Memory.EMPTY)), Reason.OUT_OF_MEMORY, "a connection's messages");
        assertThat(directBytes() - before).isLessThan(MIB);
    }

    @Test
    void allocatesNothingForASlotThatDoesNotFit() throws Exception {
        PeerConnection connection = connectWithRoomFor(0);
        rig.engine.store = Memory.wrap(ByteBuffer.allocate(MIB));
        long before = directBytes();
        connection.send(connection.frames.putRequest(MIB, 1));
        connection.expect(Frame.PUT_NAK);
        assertFault(rig.arrival().failure, Reason.OUT_OF_MEMORY, "copying an unregistered buffer");
        assertThat(directBytes() - before).isLessThan(MIB);
    }

    @ParameterizedTest
    @CsvSource({"0, 4", "32, 2"})
    void spareSlotsAreMadeOnlyWhileHalfTheLimitIsFree(int takenMib, int slots) throws Exception {
        start(64 * MIB, Rig.DEFAULTS.withSinkProtection(SinkProtection.NONE));
        rig.engine.store = Memory.wrap(ByteBuffer.allocate(MIB));
        PeerConnection connection = peer.connect();
        rig.budget.reserve((long) takenMib * MIB, "other interfaces");
        long before = rig.budget.used();
        for (int cookie = 1; cookie <= 4; cookie++) {
            connection.send(connection.frames.putRequest(MIB, cookie));
        }
        rig.settle();
        assertThat(rig.budget.used() - before).isEqualTo((long) slots * MIB);
        rig.budget.release((long) takenMib * MIB);
    }

    @Test
    void aRegistrationWaitsInTurnForOthersToEnd() throws Exception {
        PeerConnection connection = connectWithRoomFor(1);
        Frame first = offer(connection, 1);
        connection.send(connection.frames.putRequest(MIB, 2));
        rig.settle();
        Departure get = rig.get(rig.engine.store, true);
        rig.settle();
        assertThat(connection.unread()).isZero();

        finish(connection, first);
        finish(connection, connection.expect(Frame.PUT_ACK));
        long cookie = connection.expect(Frame.GET_REQ).cookie();
        connection.send(connection.frames.completion(Frame.GET_DONE, cookie, MIB));
        assertThat(rig.outcome(get)).isNull();
        assertThat(rig.engine.arrivals).hasSize(2).allMatch(put -> put.finishes == 1 && put.failure == null);
    }

    @Test
    void aRegistrationGetsTheRoomOfAConnectionThatIsLost() throws Exception {
        PeerConnection lost = connectWithRoomFor(1);
        PeerConnection other = peer.connect();
        offer(lost, 1);
        lost.send(lost.frames.putRequest(MIB, 2));
        other.send(other.frames.putRequest(MIB, 3));
        rig.settle();
        assertThat(other.unread()).isZero();
        lost.disconnect();
        assertThat(other.expect(Frame.PUT_ACK).cookie()).isEqualTo(3);
    }

    @Test
    void registrationsLeaveRoomForASlot() throws Exception {
        PeerConnection connection = connectWithRoomFor(4);
        offer(connection, 1);
        offer(connection, 2);
        connection.send(connection.frames.putRequest(MIB, 3));
        Departure put = rig.put(Memory.wrap(ByteBuffer.allocate(MIB)));
        Sink sink = peer.sink(MIB);
        connection.send(
                connection.frames.putAck(connection.expect(Frame.PUT_REQ).cookie(), 4, sink.describe(MIB)));
        assertThat(rig.outcome(put)).isNull();
    }

    @Test
    void aRegistrationFailsWhenWaitingCannotHelp() throws Exception {
        PeerConnection connection = connectWithRoomFor(0);
        connection.send(connection.frames.putRequest(MIB, 1));
        assertThat(connection.expect(Frame.PUT_NAK).status()).isEqualTo(-12);
        assertFault(rig.arrival().failure, Reason.OUT_OF_MEMORY, "for a transfer");
        assertFault(rig.outcome(rig.get(rig.engine.store, true)), Reason.OUT_OF_MEMORY, "for a transfer");
    }

    @Test
    void aTransferThatWaitsForAStalledOnesSlotDoesNotLoseItsConnection() throws Exception {
        start(8 * MIB, Rig.DEFAULTS);
        rig.engine.store = Memory.wrap(ByteBuffer.allocate(MIB));
        PeerConnection waiting = peer.connect();
        rig.pass(Duration.ofSeconds(5));
        PeerConnection stalled = peer.connect();
        offer(stalled, 1);
        waiting.send(waiting.frames.putRequest(MIB, 2));
        rig.settle();
        // The waiting connection's check comes first, at a time when both requests are older than the time-out.
        for (int second = 0; second < 70; second++) {
            rig.pass(Duration.ofSeconds(1));
        }
        assertThat(stalled.ended).isTrue();
        finish(waiting, waiting.expect(Frame.PUT_ACK));
        assertThat(waiting.ended).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"CONNECTX5, 8", "CONNECTX5, 128", "CONNECTX5, 255", "CONNECTX3, 8", "CONNECTX3, 255"})
    void countsAllThatACardPinsForAConnection(DeviceProfile profile, int depth) throws Exception {
        prepare(profile);
        rig.start(Rig.DEFAULTS.withPeerCredits(depth));
        peer.dial(peer.frames().request(depth, 257));
        assertThat(rig.budget.used()).isBetween(rig.host.pinnedBytes(), rig.host.pinnedBytes() * 5 / 4);
    }
}

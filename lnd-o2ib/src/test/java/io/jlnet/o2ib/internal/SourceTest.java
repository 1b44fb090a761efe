package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import io.jlnet.o2ib.script.VerbsPeer.Sink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Transfers whose bytes the driver has. */
class SourceTest extends RigTest {
    /** An unaligned MiB, page by page. */
    private static final int[] PAGES = IntStream.range(0, 257)
            .map(i -> i == 0 ? 1000 : i == 256 ? 3096 : 4096)
            .toArray();

    private Sink acknowledge(PeerConnection connection, int... fragments) throws Exception {
        Sink sink = peer.sink(Node.MTU + 1);
        long cookie = connection.expect(Frame.PUT_REQ).cookie();
        connection.send(connection.frames.putAck(cookie, 0x0102030405060708L, sink.describe(fragments)));
        return sink;
    }

    private static void assertDone(PeerConnection connection, int status) {
        Frame done = connection.expect(Frame.PUT_DONE);
        assertThat(done.cookie()).isEqualTo(0x0102030405060708L);
        assertThat(done.status()).isEqualTo(status);
    }

    @Test
    void switchesToRdmaAbove3976Bytes() throws Exception {
        PeerConnection connection = connect();
        rig.put(3976);
        assertThat(connection.expect(Frame.IMMEDIATE).payload()).isEqualTo(Rig.pattern(3976));
        rig.put(3977);
        assertThat(connection.expect(Frame.PUT_REQ).header().payloadLength).isEqualTo(3977);
    }

    @ParameterizedTest
    @EnumSource(DeviceProfile.class)
    void fills257FragmentsFromEveryKindOfMemory(DeviceProfile profile) throws Exception {
        PeerConnection connection = connect(profile, SinkProtection.AUTO);
        byte[] data = Rig.pattern(Node.MTU);
        Memory whole = rig.registered(data);
        List<Buffer> crumbs = new ArrayList<>();
        for (int at = 0; at < Node.MTU; at += 300) {
            crumbs.add(whole.slice(at, Math.min(300, Node.MTU - at)));
        }
        for (Memory source : List.of(whole, rig.gather(crumbs), Memory.wrap(ByteBuffer.wrap(data)))) {
            Departure put = rig.put(source);
            Sink sink = acknowledge(connection, PAGES);
            assertDone(connection, Node.MTU);
            assertThat(sink.contents(Node.MTU)).isEqualTo(data);
            assertThat(rig.outcome(put)).isNull();
        }
    }

    @Test
    void writesOnlyWhatABigEndianSinkWants() throws Exception {
        start();
        peer.order = ByteOrder.BIG_ENDIAN;
        PeerConnection connection = peer.connect();
        Departure put = rig.put(8192);
        Sink sink = acknowledge(connection, 60, 0, 40);
        assertDone(connection, 100);
        assertThat(sink.contents(101))
                .startsWith(Arrays.copyOf(Rig.pattern(8192), 100))
                .endsWith((byte) 0);
        assertThat(rig.outcome(put)).isNull();
    }

    @ParameterizedTest
    @CsvSource({"8192, 1", "-1, 2"})
    void writesNothingToASinkThatWantsMoreThanWasOffered(int first, int second) throws Exception {
        PeerConnection connection = connect();
        Departure put = rig.put(8192);
        acknowledge(connection, first, second);
        assertDone(connection, -71);
        assertFault(rig.outcome(put), Reason.PROTOCOL_ERROR, "more bytes");
        assertThat(rig.host.queuePairs().get(0).writes()).isZero();
    }

    @Test
    void failsOnlyOnANegativePutNak() throws Exception {
        PeerConnection connection = connect();
        for (int i = 0; i < 20; i++) {
            Departure put = rig.put(8192);
            long cookie = connection.expect(Frame.PUT_REQ).cookie();
            connection.send(connection.frames.completion(Frame.PUT_NAK, cookie, i % 2 * -12));
            if (i % 2 == 0) {
                assertThat(rig.outcome(put)).isNull();
            } else {
                assertFault(rig.outcome(put), Reason.REMOTE_ERROR, "errno 12");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"64, 8192, 64", "64, 32, 40", "0, 8192, 0", "1048576, 5, 13"})
    void answersAGetWithEveryByteThatItCounts(int stored, int firstFragment, int expected) throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = rig.registered(Rig.pattern(stored));
        Sink sink = peer.sink(8200);
        connection.send(connection.frames.getRequest(-1, sink.describe(firstFragment, 8)));
        Frame done = connection.expect(Frame.GET_DONE);
        assertThat(done.cookie()).isEqualTo(-1);
        assertThat(done.status()).isEqualTo(expected);
        assertThat(sink.contents(expected)).isEqualTo(Arrays.copyOf(Rig.pattern(stored), expected));
        assertThat(rig.arrival().direct).isTrue();
        assertThat(rig.arrival().failure).isNull();
    }

    @Test
    void answersAnUnmatchedGetWithEnodata() throws Exception {
        PeerConnection connection = connect();
        rig.engine.verdict = Inbound.Verdict.DROP;
        connection.send(connection.frames.getRequest(0, peer.sink(8192).describe(8192)));
        assertThat(connection.expect(Frame.GET_DONE).status()).isEqualTo(-61);
    }

    @Test
    void neverCountsMoreThanAGetsDescriptorHolds() throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = rig.registered(Rig.pattern(8192));
        connection.send(
                connection.frames.getRequest(0, peer.sink(100).describe(100)).with(bytes -> bytes.putInt(112, 8192)));
        assertThat(connection.expect(Frame.GET_DONE).status()).isNegative();
        assertThat(rig.arrival().failure).isNotNull();
    }

    @Test
    void closesWhenThePeersKeyDoesNotWork() throws Exception {
        PeerConnection connection = connect();
        Departure put = rig.put(8192);
        Frame.Descriptor dead = new Frame.Descriptor(7, List.of(new Frame.Fragment(0, 8192)));
        connection.send(
                connection.frames.putAck(connection.expect(Frame.PUT_REQ).cookie(), 0, dead));
        assertFault(rig.outcome(put), Reason.CONNECTION_LOST, "refused a write");
        assertThat(rig.fabric.takeViolations()).hasSize(1);
    }

    @Test
    void closesWhenARequestIsNeverAnswered() throws Exception {
        PeerConnection connection = connect();
        Departure put = rig.put(8192);
        rig.pass(Duration.ofSeconds(49));
        assertThat(put.endings).isZero();
        rig.pass(Duration.ofSeconds(15));
        assertFault(rig.outcome(put), Reason.TIMED_OUT, "did not answer");
        assertThat(put.mayHaveArrived).isTrue();
        connection.awaitEnd();
    }

    @Test
    void aWatchedWriteShowsItsProgressEvery128KiB() throws Exception {
        PeerConnection connection = connect();
        byte[] data = Rig.pattern(Node.MTU);
        rig.link.progress(Rig.PEER);
        for (int[] fragments : List.of(new int[] {Node.MTU}, PAGES)) {
            rig.put(rig.registered(data));
            rig.settle();
            long before = rig.link.progress(Rig.PEER);
            Sink sink = acknowledge(connection, fragments);
            assertDone(connection, Node.MTU);
            assertThat(sink.contents(Node.MTU)).isEqualTo(data);
            assertThat(rig.link.progress(Rig.PEER) - before).isBetween(8L, 16L);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 8"})
    void aWatchedWriteGoesWholeOnlyWhileItsPathIsFast(boolean wholeWrites, long whenFast) throws Exception {
        start(Rig.DEFAULTS.withWholeWrites(wholeWrites));
        PeerConnection connection = peer.connect();
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 4; i++) {
                assertThat(completionsOfAWrite(connection)).isBetween(8L, 9L);
            }
            assertThat(completionsOfAWrite(connection)).isBetween(whenFast, whenFast + 1);
            rig.link.probe(Rig.PEER);
        }
    }

    private long completionsOfAWrite(PeerConnection connection) throws Exception {
        rig.put(Node.MTU);
        rig.settle();
        long before = rig.link.progress(Rig.PEER);
        acknowledge(connection, Node.MTU);
        assertDone(connection, Node.MTU);
        return rig.link.progress(Rig.PEER) - before;
    }

    @Test
    void aProdCompletesOnlyOverAWorkingPathAndSendsThePeerNothing() throws Exception {
        PeerConnection connection = connect();
        long before = rig.link.progress(Rig.PEER);
        for (int i = 0; i < 20; i++) {
            rig.link.probe(Rig.PEER);
            rig.settle();
        }
        assertThat(rig.link.progress(Rig.PEER)).isEqualTo(before + 20);
        assertThat(connection.unread() + connection.noops).isZero();
        peer.host.cut();
        rig.link.probe(Rig.PEER);
        rig.settle();
        assertThat(rig.link.progress(Rig.PEER)).isEqualTo(before + 20);
    }

    @Test
    void aProdAlsoGoesBehindASendThatIsNotYetAcknowledged() throws Exception {
        connect();
        peer.host.cut();
        rig.put(1);
        rig.settle();

        rig.link.probe(Rig.PEER);
        rig.settle();
        peer.host.mend();
        rig.settle();

        assertThat(rig.host.queuePairs().get(0).writes()).isOne();
    }
}

package io.jlnet.internal.ops.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.selftest.node.TestNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "big-endian {0}")
@ValueSource(booleans = {false, true})
class SessionTest extends UnderConsole {
    @Parameter
    boolean bigEndian;

    @BeforeEach
    void start() throws LnetException {
        start(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    @Test
    void withoutASession() {
        assertReply(peer.call(DEBUG, inSession(10, OURS)), 3, NONE);
        assertReply(peer.call(REMOVE, inSession(2, OURS)), 3, NONE);
        assertReply(peer.call(STAT, inSession(6, OURS)), 3, NONE);
        assertReply(peer.call(BATCH, batch(RUN)), 3, NONE);
        assertReply(peer.call(TEST, test(PING, 1, 1)), 2, NONE);
        assertReply(peer.call(MAKE, make(NONE)), 22, NONE);
        assertReply(peer.call(REMOVE, inSession(2, NONE)), 22, NONE);
        assertReply(peer.call(STAT, inSession(6, NONE)), 22, NONE);
    }

    @Test
    void aSessionLastsUntilItsLastUserLeaves() {
        assertReply(peer.call(MAKE, make(OURS)), 0, OURS);
        assertReply(peer.call(MAKE, make(OURS)), 0, OURS);
        assertReply(peer.call(REMOVE, inSession(2, OURS)), 0, OURS);
        assertReply(peer.call(REMOVE, inSession(2, OURS)), 0, NONE);
    }

    @Test
    void anotherConsoleIsToldWhoseTheNodeIsUnlessItForces() {
        peer.call(MAKE, make(OURS));
        ByteBuffer busy = peer.call(MAKE, make(ANOTHER));
        assertReply(busy, 16, OURS);
        assertThat(busy.getInt(44)).isEqualTo(100);
        assertThat(StandardCharsets.US_ASCII.decode(busy.slice(48, 4)).toString())
                .isEqualTo("s77\0");
        ByteBuffer debug = peer.call(DEBUG, inSession(10, ANOTHER));
        assertReply(debug, 0, OURS);
        assertThat(debug.getInt(44)).isEqualTo(100);
        assertThat(StandardCharsets.US_ASCII.decode(debug.slice(52, 4)).toString())
                .isEqualTo("s77\0");
        assertReply(peer.call(REMOVE, inSession(2, ANOTHER)), 16, OURS);
        assertReply(peer.call(STAT, inSession(6, ANOTHER)), 3, OURS);
        assertReply(peer.call(MAKE, make(ANOTHER).putInt(48, 1)), 0, ANOTHER);
    }

    @Test
    void featuresMustBeKnownAndTheSessionsOwn() {
        ByteBuffer unknown = peer.call(MAKE, make(OURS).putInt(20, 3));
        assertReply(unknown, 71, NONE);
        assertThat(unknown.getInt(20)).isOne();
        assertThat(peer.call(MAKE, make(OURS).putInt(20, 0)).getInt(20)).isZero();
        ByteBuffer differing = stat();
        assertReply(differing, 71, OURS);
        assertThat(differing.getInt(20)).isOne();
        assertThat(peer.status(DEBUG, inSession(10, OURS).putInt(4, 2))).isEqualTo(71);
    }

    @Test
    void aSilentConsoleLosesItsSession() throws Exception {
        testNode.close();
        testNode = TestNode.start(node, Duration.ofMillis(100));
        assertReply(peer.call(MAKE, make(OURS)), 0, OURS);
        // Timers fire in order, so the session's has once this one has.
        var later = new CountDownLatch(1);
        node.loop().execute(() -> node.loop().newAlarm(later::countDown).set(101_000_000));
        later.await();
        assertReply(peer.call(DEBUG, inSession(10, OURS)), 3, NONE);
    }

    @Test
    void malformedRequestsAreDroppedAndCounted() {
        peer.call(MAKE, make(OURS));
        peer.call(TEST, test(PING, 1, 1));
        var answers = List.of(
                peer.send(DEBUG, inSession(10, OURS).putInt(0, 0x12345678)),
                peer.send(DEBUG, inSession(6, OURS)),
                peer.send(DEBUG, inSession(10, OURS).limit(152)),
                peer.send(6, inSession(16, OURS)),
                peer.send(BATCH, batch(9)),
                peer.send(PING, peer.message(14)));
        RawPeer.eventually(() -> stat().getInt(76) == answers.size());
        assertThat(answers).noneMatch(CompletableFuture::isDone);
    }

    @Test
    void badTestsAreRefused() {
        peer.call(MAKE, make(OURS));
        for (ByteBuffer test : List.of(
                test(PING, 0, 1),
                test(PING, 1, 0),
                test(PING, 1, 1025),
                test(STAT, 1, 1),
                test(PING, 1, 1).putLong(40, -1),
                test(PING, 1, 1).put(76, (byte) 1),
                test(PING, 1, 1).put(76, (byte) 1).putInt(78, 342))) {
            assertThat(peer.status(TEST, test)).isEqualTo(22);
        }
        for (ByteBuffer test : List.of(
                bulkTest(1, 1, 3, 1, 8),
                bulkTest(1, 1, 1, 0, 8),
                bulkTest(1, 1, 1, 1, 0),
                bulkTest(1, 1, 1, 1, 4100),
                bulkTest(1, 1, 1, 1, Node.MTU + 8),
                bulkTest(1, 1, 1, 1, 8).putInt(90, 4))) {
            assertThat(addClient(test, PEER)).isEqualTo(22);
        }
        assertThat(addClient(test(PING, 1, 1), Nid.ANY)).isEqualTo(22);
        assertThat(peer.status(TEST, test(PING, 1, 1024).put(76, (byte) 1).putInt(78, 17)))
                .isEqualTo(12);
        assertThat(peer.status(BATCH, batch(RUN))).as("no batch was made").isEqualTo(2);
    }

    @Test
    void aBatchRunsItsLoopsAndRunsAgain() throws Exception {
        peer.call(MAKE, make(OURS));
        assertThat(peer.status(TEST, test(PING, 1, 1))).isZero();
        assertThat(addClient(test(PING, 3, 2), PEER)).isZero();
        assertThat(peer.status(BATCH, batch(STOP))).isZero();
        for (int round = 0; round < 2; round++) {
            assertThat(peer.status(BATCH, batch(RUN))).isZero();
            assertThat(peer.status(BATCH, batch(RUN))).isZero();
            assertThat(List.of(active(0), active(1), active(2))).containsExactly(1, 0, 2);
            assertThat(stat().getInt(48)).isOne();
            assertThat(peer.status(TEST, test(PING, 1, 1))).isEqualTo(16);
            for (int i = 0; i < 6; i++) {
                ByteBuffer ping = peer.next(PING);
                peer.answer(ping, peer.message(15).putInt(28, ping.getInt(32)).putInt(32, ping.getInt(36)));
            }
            RawPeer.eventually(() -> active(0) == 0);
        }
        assertThat(List.of(stat().getInt(60), stat().getInt(68))).containsExactly(0, 12);
        assertThat(peer.status(BATCH, batch(QUERY).putInt(60, 3))).isEqualTo(2);
        assertThat(peer.status(BATCH, batch(QUERY).putInt(60, -1))).isEqualTo(22);
    }

    @Test
    void onlyAForcedStopGivesUpOnRpcsInFlight() throws Exception {
        peer.call(MAKE, make(OURS));
        // More than there are sinks for, so that some units are waiting.
        addClient(bulkTest(-1, 40, 1, 3, Node.MTU), PEER);
        peer.call(BATCH, batch(RUN));
        assertThat(active(1)).isEqualTo(40);
        peer.call(BATCH, batch(STOP));
        assertThat(active(1)).isEqualTo(32);
        peer.call(BATCH, batch(STOP).putInt(64, 1));
        RawPeer.eventually(() -> active(0) == 0);
        assertThat(List.of(stat().getInt(56), stat().getInt(64))).containsOnly(0);
    }

    @Test
    void aFailedRpcIsCountedAndEndsItsUnitIfAsked() {
        peer.call(MAKE, make(OURS));
        Nid unreachable = Nid.parse("10.0.0.3@tcp9");
        addClient(test(PING, -1, 2), unreachable);
        addClient(bulkTest(3, 1, 2, 1, 8).put(77, (byte) 0), unreachable);
        peer.call(BATCH, batch(RUN));
        RawPeer.eventually(() -> active(0) == 0);
        assertThat(List.of(stat().getInt(56), stat().getInt(60), stat().getInt(64)))
                .containsExactly(3, 2, 5);
    }

    @Test
    void withoutTheFeatureLengthsArePages() throws Exception {
        peer.call(MAKE, make(OURS).putInt(20, 0));
        addClient(test(BRW, 1, 1).putInt(20, 0).putInt(82, 2).putInt(86, 3).putInt(90, 2), PEER);
        peer.call(BATCH, batch(RUN).putInt(20, 0));
        ByteBuffer request = peer.next(BRW);
        assertThat(List.of(request.getInt(20), request.getInt(40), request.getInt(44), request.getInt(48)))
                .containsExactly(0, 2, 12288, 2);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 0", "2, -1, 0", "2, 0, 74", "2, 9999, 74", "2, 5000, 0", "3, -1, 0", "3, 8191, 74", "3, 8192, 74"
    })
    void aServerFindsTheWrongBytesThatItsCheckCovers(int check, int wrongByte, int status) {
        ByteBuffer data = peer.pattern(10000);
        if (wrongByte >= 0) {
            data.put(wrongByte, (byte) 0);
        }
        ByteBuffer write = peer.message(12).putInt(40, 2).putInt(44, 10000).putInt(48, check);
        var unused = peer.expose(write, 32, data);
        assertThat(peer.status(BRW, write)).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 8, 1, 22",
        "1, 1, 8, 0, 22",
        "1, 1, 0, 1, 22",
        "1, 1, -8, 1, 22",
        "1, 1, 12, 1, 22",
        "1, 1, 1048584, 1, 22",
        "0, 1, 8, 1, 22",
        "2, 1, 8, 1, 71"
    })
    void aServerRefusesBadTransfers(int features, int operation, int length, int check, int status) {
        ByteBuffer request = peer.message(12).putInt(20, features).putInt(40, operation);
        assertThat(peer.status(BRW, request.putInt(44, length).putInt(48, check)))
                .isEqualTo(status);
    }
}

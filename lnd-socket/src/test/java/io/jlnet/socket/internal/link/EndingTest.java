package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndingTest extends LinkFixture {
    @BeforeEach
    void startLink() throws LnetException {
        start();
    }

    @Test
    void aHalfCloseInAFrameFailsTheMessage() {
        FakeStream peer = connect(3, CONTROL);
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, 100, 2), 150));
        peer.other.ended = true;
        network.settle();

        assertThat(us.received.get(0).failure.detail()).contains("in the middle of a message");
        assertThat(peer.ended).isTrue();
        assertThat(peer.take()).isEmpty();
        assertThat(us.link.peers()).isEmpty();
    }

    @Test
    void whenOneConnectionEndsTheOthersDeliverWhatTheyHoldAndThenEndToo() {
        FakeStream control = connect(3, CONTROL);
        FakeStream bulk = connect(3, BULK_OUT);
        control.close();
        network.settle();
        bulk.send(Bytes.put(PEER, US, 5000, 0));
        network.settle();
        assertThat(us.received.get(0).payload()).isEqualTo(Bytes.pattern(5000));
        assertThat(us.events).containsExactly("up 7");

        network.advanceMillis(250);

        assertThat(bulk.ended).isTrue();
        assertThat(us.events).containsExactly("up 7", "down CONNECTION_LOST");
    }

    @Test
    void aNewConnectionDoesNotGoDownWithTheOldOnesNorCarryTheirCookies() {
        FakeStream control = connect(3, CONTROL);
        FakeStream bulk = connect(3, BULK_OUT);
        bulk.capacity = 0;
        control.close();
        bulk.send(Bytes.put(PEER, US, 8, 2));
        network.settle();

        FakeStream fresh = connect(3, CONTROL);
        network.advanceMillis(1000);

        assertThat(bulk.ended).isTrue();
        assertThat(fresh.ended).isFalse();
        assertThat(fresh.take()).isEmpty();
    }

    @Test
    void aSurplusConnectionThatItsDiallerClosesEndsAlone() {
        connect(3, CONTROL);
        connect(3, BULK_OUT);
        connect(3, BULK_OUT).close();
        network.advanceMillis(1000);

        assertThat(us.types()).isEqualTo("CI");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 95, 96, 150})
    void aFrameThatStopsTimesOut(int bytesSent) {
        FakeStream peer = connect(3, CONTROL);
        network.advanceMillis(100_000);
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, 100, 0), bytesSent));
        network.advanceMillis(49_000);
        assertThat(peer.ended).isFalse();

        network.advanceMillis(6000);

        assertThat(us.lastDown)
                .isEqualTo(new Fault(Reason.TIMED_OUT, PEER + " has left a message unfinished for 50 s"));
    }

    @Test
    void readsThatBringNothingDoNotKeepAStoppedFrameAlive() {
        FakeStream peer = connect(3, CONTROL);
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, 100, 0), 150));
        network.advanceMillis(49_000);

        peer.other.handler.onReadable();
        network.advanceMillis(6000);

        assertThat(us.lastDown)
                .isEqualTo(new Fault(Reason.TIMED_OUT, PEER + " has left a message unfinished for 50 s"));
    }

    @Test
    void aPeerThatReadsSlowlyStaysAndOneThatStopsTimesOut() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 10;
        network.advanceMillis(100_000);
        FakeEngine.Sent message = us.put(PEER, 100);
        for (int i = 0; i < 4; i++) {
            network.advanceMillis(40_000);
            assertThat(peer.take()).hasSize(10);
        }

        network.advanceMillis(55_000);

        assertFailed(message, Reason.TIMED_OUT, true, "has taken none of our bytes");
    }

    @ParameterizedTest
    @CsvSource({"3,2", "2,0"})
    void aQuietPeerGetsKeepalivesInVersion3(int version, int expected) {
        FakeStream control = connect(version, CONTROL);
        FakeStream bulk = connect(version, BULK_OUT);
        network.advanceMillis(70_000);

        assertThat(HexFormat.of().formatHex(bulk.take()))
                .isEqualTo(("c0" + "00".repeat(15) + "01" + "00".repeat(7)).repeat(expected));
        assertThat(control.take()).isEmpty();
        assertThat(us.types()).isEqualTo("CI");
    }

    @Test
    void closeEndsEverythingAtOnceWhateverPeersDo() {
        FakeStream stuck = connect(3, BULK_IN);
        stuck.capacity = 100;
        stuck.send(Arrays.copyOf(Bytes.put(PEER, US, 100, 0), 150));
        us.judge = message -> message.header.payloadLength == 1 ? Inbound.Verdict.LATER : Inbound.Verdict.ACCEPT;
        FakeStream control = connect(3, CONTROL);
        control.send(Bytes.put(PEER, US, 1, 0));
        listenAs(LOWER);
        FakeEngine.Sent begun = us.put(PEER, Node.MTU);
        FakeEngine.Sent waiting = us.put(LOWER, 8);
        call(LOWER, 1023);
        FakeEngine.Sent lastWords = us.put(PEER, 8);
        AtomicBoolean done = new AtomicBoolean();

        us.link.close(() -> done.set(true));
        network.settle();

        assertThat(done).isTrue();
        assertThat(lastWords.succeeded()).isTrue();
        assertFailed(begun, Reason.SHUT_DOWN, true);
        assertFailed(waiting, Reason.SHUT_DOWN, false);
        assertFailed(us.put(PEER, 8), Reason.SHUT_DOWN, false);
        assertThat(us.received).hasSize(2).allMatch(message -> message.failure != null);
        assertThat(network.streams).filteredOn(stream -> stream.handler != null).allMatch(stream -> stream.closed);
        assertThat(network.loop.planSleep()).as("no timer is left").isGreaterThan(TimeUnit.MINUTES.toNanos(10));
    }
}

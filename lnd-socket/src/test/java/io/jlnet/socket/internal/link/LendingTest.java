package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large payloads, which a stand-in for an I/O thread moves between the loop's steps. */
class LendingTest extends LinkFixture {
    private static final int LARGE = 300_000;

    private final NodeBuffers buffers = new NodeBuffers(PoolSettings.DEFAULTS, network.loop, Runnable::run);

    @TempDir
    Path folder;

    @BeforeEach
    void startLink() throws LnetException {
        network.cpus = 4;
        start();
    }

    private FileChannel newFile() throws IOException {
        Path path = Files.write(folder.resolve("file"), Bytes.pattern(LARGE));
        return FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    private Memory regionOf(FileChannel file, int length) {
        return Memory.of(buffers.file(file, 0, length), buffers);
    }

    private static byte[] frames(int... lengths) {
        return Bytes.join(IntStream.of(lengths)
                .mapToObj(length -> Bytes.put(US, PEER, length, 0))
                .toArray(byte[][]::new));
    }

    @Test
    void theLoopWritesNoneOfALargeFrameAndReadsOnlyItsHeaders() {
        FakeStream peer = connect(3, CONTROL);
        int writesBefore = peer.other.writes;
        FakeEngine.Sent sent = us.put(PEER, Node.MTU);
        peer.send(Bytes.put(PEER, US, Node.MTU, 0));
        peer.other.threadRuns = () -> false;
        IntStream.range(0, 5).forEach(i -> network.step());
        assertThat(peer.other.writes).isEqualTo(writesBefore);
        assertThat(peer.other.unread()).isEqualTo(Node.MTU);

        peer.other.threadRuns = () -> true;
        network.settle();

        assertThat(sent.succeeded()).isTrue();
        assertThat(peer.take()).isEqualTo(frames(Node.MTU));
        assertThat(us.received.get(0).payload()).isEqualTo(Bytes.pattern(Node.MTU));
        assertThat(peer.other.lentSteps).isEqualTo(2);
    }

    @Test
    void aLentFrameThatHasNotBegunIsWithdrawnOrOvertaken() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 1000;
        List<FakeEngine.Sent> sent =
                IntStream.range(0, 3).mapToObj(i -> us.put(PEER, LARGE + i)).toList();
        network.settle();

        assertThat(us.link.withdraw(sent.get(0))).isFalse();
        assertThat(us.link.withdraw(sent.get(1))).isTrue();
        us.put(PEER, LARGE + 3);
        network.settle();
        us.put(PEER, 8);
        peer.capacity = Integer.MAX_VALUE;
        network.settle();

        assertThat(peer.take()).isEqualTo(frames(LARGE, 8, LARGE + 2, LARGE + 3));
        assertThat(sent.get(1).ended).isFalse();
    }

    @Test
    void whatWaitsBehindAWithdrawnFrameIsStillSent() {
        FakeStream peer = connect(3, CONTROL);
        peer.other.threadRuns = () -> false;
        FakeEngine.Sent lent = us.put(PEER, LARGE);
        us.put(PEER, 8);
        network.step();

        assertThat(us.link.withdraw(lent)).isTrue();
        peer.other.threadRuns = () -> true;
        network.settle();

        assertThat(peer.take()).isEqualTo(frames(8));
    }

    @Test
    void aBrokenConnectionTellsWhichLentFrameMayHaveArrived() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 1000;
        FakeEngine.Sent begun = us.put(PEER, LARGE);
        FakeEngine.Sent waiting = us.put(PEER, LARGE);
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, LARGE, 0), 1000));
        network.settle();

        peer.other.reset = true;
        network.settle();

        assertFailed(begun, Reason.CONNECTION_LOST, true, "Connection reset");
        assertFailed(waiting, Reason.CONNECTION_LOST, false, "Connection reset");
        assertThat(us.received.get(0).failure.reason()).isEqualTo(Reason.CONNECTION_LOST);
    }

    @Test
    void anUnexpectedExceptionInALentWriteIsNotRetried() {
        FakeStream peer = connect(3, CONTROL);
        peer.other.writeFailure = new IllegalStateException("memory fault");
        FakeEngine.Sent sent = us.put(PEER, LARGE);
        network.settle();

        assertFailed(sent, Reason.SYSTEM_ERROR, true, "memory fault");
        assertThat(peer.take()).isEqualTo(frames(LARGE));
    }

    @Test
    void theEndOfTheStreamInALentPayloadIsReported() {
        FakeStream peer = connect(3, CONTROL);
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, LARGE, 0), 1000));
        peer.close();
        network.settle();

        assertThat(us.received.get(0).failure.detail()).contains("in the middle of a message");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aSlowPeerIsNotTakenForAStalledOneUntilItStops(boolean sending) {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 1000;
        byte[] incoming = Bytes.put(PEER, US, LARGE, 0);
        if (sending) {
            us.put(PEER, LARGE);
        }
        for (int at = 0; at < 5000; at += 1000) {
            if (!sending) {
                peer.send(Arrays.copyOfRange(incoming, at, at + 1000));
            }
            peer.take();
            network.advanceMillis(40_000);
        }
        assertThat(us.lastDown).isNull();

        network.advanceMillis(15_000);

        assertThat(us.lastDown.reason()).isEqualTo(Reason.TIMED_OUT);
    }

    @Test
    void aZeroCopyAcknowledgementMayComeBeforeTheLoopHearsOfTheWrite() throws IOException {
        FakeStream control = connect(3, CONTROL);
        FakeStream theirIn = connect(3, BULK_IN);
        try (FileChannel file = newFile()) {
            FakeEngine.Sent sent = us.put(PEER, regionOf(file, LARGE), 0);
            while (theirIn.unread() < Bytes.put(US, PEER, LARGE, 2).length) {
                assertThat(network.step()).isPositive();
            }
            control.send(Bytes.noop(2));
            control.other.poll();
            assertThat(sent.ended).isFalse();
            network.settle();

            assertThat(theirIn.take()).isEqualTo(Bytes.put(US, PEER, LARGE, 2));
            assertThat(sent.succeeded()).isTrue();
        }
    }

    @Test
    void aSourceFileThatIsCutShortFailsOnlyItsMessage() throws IOException {
        FakeStream peer = connect(3, CONTROL);
        try (FileChannel file = newFile()) {
            FakeEngine.Sent cut = us.put(PEER, regionOf(file, LARGE), 0);
            FakeEngine.Sent behind = us.put(PEER, LARGE);
            file.truncate(10);
            network.settle();

            assertFailed(cut, Reason.BAD_BUFFER, false);
            assertThat(behind.succeeded()).isTrue();
            assertThat(peer.take()).isEqualTo(frames(LARGE));
        }
    }

    @Test
    void aSinkFileThatFailsLosesOnlyItsMessage() throws IOException {
        FakeStream peer = connect(3, CONTROL);
        var direct = us.sinks;
        try (FileChannel file = newFile()) {
            Memory sink = regionOf(file, LARGE + 3);
            us.sinks = size -> us.received.size() == 1 ? sink : direct.apply(size);
        }
        peer.send(Bytes.put(PEER, US, LARGE, 0), Bytes.put(PEER, US, LARGE, 0));
        network.settle();

        assertThat(us.received.get(0).failure.reason()).isEqualTo(Reason.BAD_BUFFER);
        assertThat(us.received.get(1).failure).isNull();
        assertThat(us.received.get(1).payload()).isEqualTo(Bytes.pattern(LARGE));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, CIOIOIO", "1000, 0, CIO", "0, 1, CIO"})
    void muchBulkGetsMoreConnectionsOnlyIfNothingSaysHowManyToHave(long mbit, int stated, String types)
            throws LnetException {
        speedMbit = mbit;
        FakeEngine sender = start(NetConfig.of(LOWER).withConnsPerPeer(stated));
        Memory megabyte = Memory.wrap(ByteBuffer.allocateDirect(Node.MTU + 3));
        us.sinks = size -> megabyte;
        for (int sent = 0; sent < SocketPeer.MUCH_BULK; sent += Node.MTU) {
            assertThat(sender.types()).hasSizeLessThanOrEqualTo(3);
            sender.put(US, megabyte.slice(0, Node.MTU), 0);
            network.settle();
        }
        IntStream.range(0, 2).forEach(i -> sender.put(US, megabyte.slice(0, Node.MTU), 0));
        network.settle();

        assertThat(sender.types()).isEqualTo(types);
        assertThat(us.received).allMatch(message -> message.finished && message.failure == null);
    }

    @Test
    void aClosingLinkStillSendsWhatWasLent() {
        FakeStream peer = connect(3, CONTROL);
        peer.other.threadRuns = () -> false;
        FakeEngine.Sent sent = us.put(PEER, LARGE);
        network.step();

        us.link.close(() -> {});
        peer.other.threadRuns = () -> true;
        network.settle();

        assertThat(sent.succeeded()).isTrue();
        assertThat(peer.take()).isEqualTo(frames(LARGE));
    }

    @ParameterizedTest
    @CsvSource({
        "1, -1, 100000, 1, 0",
        "2, -1, 100000, 1, 0",
        "3, -1, 100000, 1, 3",
        "64, -1, 1000, 1, 1",
        "64, -1, 25000, 1, 2",
        "64, -1, 100000, 1, 8",
        "64, -1, 100000, 2, 16",
        "8, -1, 100000, 2, 8",
        "64, -1, 0, 1, 4",
        "64, 0, 100000, 1, 0",
        "1, 3, 1000, 2, 6"
    })
    void theNumberOfThreadsFollowsTheLinksAndTheCpus(int cpus, int stated, long mbit, int links, int expected) {
        LinkSettings link = new LinkSettings(NetConfig.of(US).withIoThreads(stated), US, "eth0", mbit, Instant.EPOCH);

        assertThat(IoThreadCount.of(
                        IntStream.range(0, links).mapToObj(i -> link).toList(), cpus))
                .isEqualTo(expected);
    }
}

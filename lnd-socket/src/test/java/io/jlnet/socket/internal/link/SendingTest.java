package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendingTest extends LinkFixture {
    @BeforeEach
    void startLink() throws LnetException {
        start();
    }

    @Test
    void aStepsSmallMessagesShareOneWrite() {
        FakeStream peer = connect(3, CONTROL);
        int writesBefore = peer.other.writes;
        for (int i = 0; i < 500; i++) {
            us.put(PEER, 64);
        }
        network.settle();

        assertThat(peer.take()).hasSize(500 * 160);
        assertThat(peer.other.writes - writesBefore).isEqualTo(1);
    }

    @Test
    void aLargePayloadGoesFromWhereItLiesTogetherWithItsHeader() {
        FakeStream peer = connect(3, CONTROL);
        int writesBefore = peer.other.writes;
        us.put(PEER, Node.MTU);
        network.settle();

        assertThat(peer.take()).isEqualTo(Bytes.put(US, PEER, Node.MTU, 0));
        assertThat(peer.other.directBytes).isEqualTo(Node.MTU);
        assertThat(peer.other.writes - writesBefore).isEqualTo(1);
    }

    @Test
    void aFileStaysInUseUntilThePeerHasAcknowledgedItsPages(@TempDir Path folder) throws IOException {
        int length = 20_000;
        connect(3, CONTROL);
        FakeStream theirIn = connect(3, BULK_IN);
        NodeBuffers buffers = new NodeBuffers(PoolSettings.DEFAULTS, network.loop, Runnable::run);
        try (FileChannel file = FileChannel.open(Files.write(folder.resolve("file"), Bytes.pattern(length)))) {
            Memory region = Memory.of(buffers.file(file, 0, length), buffers);
            List<FakeEngine.Sent> sent =
                    Stream.generate(() -> us.put(PEER, region, 0)).limit(7).toList();
            network.settle();
            assertThat(theirIn.take())
                    .startsWith(Bytes.join(Bytes.put(US, PEER, length, 2), Bytes.put(US, PEER, length, 3)));
            assertThat(sent).noneMatch(message -> message.ended);

            theirIn.send(Bytes.frame(Bytes.LITTLE, 0xc0, 2, 4), Bytes.frame(Bytes.LITTLE, 0xc0, 7, 5));
            network.settle();
            assertThat(sent)
                    .extracting(FakeEngine.Sent::succeeded)
                    .containsExactly(true, true, true, true, false, true, false);

            theirIn.send(Bytes.noop(6));
            network.settle();
            assertThat(sent.get(4).succeeded()).isTrue();

            network.advanceMillis(60_000);
            assertThat(sent.get(6).failure.reason()).isEqualTo(Reason.TIMED_OUT);
        }
    }

    @Test
    void aFileThatEndsInMidFrameCostsTheConnectionAndSendsNoOtherBytes(@TempDir Path folder) throws IOException {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 1000;
        Path path = Files.write(folder.resolve("file"), Bytes.pattern(Node.MTU));
        NodeBuffers buffers = new NodeBuffers(PoolSettings.DEFAULTS, network.loop, Runnable::run);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            FakeEngine.Sent cut = us.put(PEER, Memory.of(buffers.file(file, 0, Node.MTU), buffers), 0);
            FakeEngine.Sent behind = us.put(PEER, 20);
            network.settle();
            file.truncate(0);
            byte[] seen = peer.take();
            network.settle();

            assertThat(Bytes.join(seen, peer.take())).isEqualTo(Arrays.copyOf(Bytes.put(US, PEER, Node.MTU, 0), 1000));
            assertThat(cut.failure.reason()).isEqualTo(Reason.BAD_BUFFER);
            assertThat(behind.failure.reason()).isEqualTo(Reason.CONNECTION_LOST);
            assertThat(behind.mayHaveArrived).isFalse();
        }
    }

    @Test
    void sizeChoosesTheTypeAndBulkConnectionsTakeTurns() {
        FakeStream control = connect(3, CONTROL);
        FakeStream theirOut = connect(3, BULK_OUT);
        List<FakeStream> theirIns = List.of(connect(3, BULK_IN), connect(3, BULK_IN));
        for (int length : new int[] {928, 927, 928, 927}) {
            us.put(PEER, length);
            network.settle();
        }

        assertThat(control.take()).hasSize(2 * 1023);
        assertThat(theirIns).allMatch(stream -> stream.take().length == 1024);
        assertThat(theirOut.take()).isEmpty();
    }

    @Test
    void aFewKilobytesTakeTheControlConnectionOnlyBesideBulk() {
        FakeStream control = connect(3, CONTROL);
        FakeStream theirIn = connect(3, BULK_IN);
        theirIn.capacity = 1;
        us.put(PEER, Node.MTU);
        network.advanceMillis(2000);
        us.put(PEER, 16_456);
        network.settle();
        assertThat(control.take()).isEqualTo(Bytes.put(US, PEER, 16_456, 0));

        theirIn.capacity = Integer.MAX_VALUE;
        network.settle();
        us.put(PEER, 16_456);
        network.settle();
        assertThat(control.take()).isEmpty();
        assertThat(theirIn.take()).endsWith(Bytes.put(US, PEER, 16_456, 0));
    }

    @Test
    void onASingleConnectionASmallMessagePassesAllBulkButTheFirst() {
        FakeStream peer = connect(3, CONTROL);
        IntStream.of(30_001, 30_002, 30_003, 8).forEach(length -> us.put(PEER, length));
        network.settle();

        assertThat(peer.take())
                .isEqualTo(Bytes.join(IntStream.of(30_001, 8, 30_002, 30_003)
                        .mapToObj(length -> Bytes.put(US, PEER, length, 0))
                        .toArray(byte[][]::new)));
    }

    @Test
    void fillerIsKeepalivesInOneWriteOnTheControlConnection() {
        FakeStream control = connect(3, CONTROL);
        connect(3, BULK_IN);
        int writesBefore = control.other.writes;

        assertThat(us.link.pad(PEER, Node.MTU)).isTrue();
        network.settle();

        assertThat(control.take())
                .isEqualTo(Bytes.join(Collections.nCopies(384, Bytes.noop(1)).toArray(byte[][]::new)));
        assertThat(control.other.writes - writesBefore).isOne();
    }

    @Test
    void versionTwoHasNoFiller() {
        FakeStream control = connect(2, CONTROL);

        assertThat(us.link.pad(PEER, Node.MTU)).isFalse();
        network.settle();

        assertThat(control.take()).isEmpty();
    }

    @Test
    void aWriteMayStopAtAnyByteAndAnAcknowledgementWaitsForTheFramesEnd() {
        FakeStream peer = connect(3, CONTROL);
        byte[] first = Bytes.put(US, PEER, 20, 0);
        byte[] second = Bytes.put(US, PEER, 3, 0);
        for (int room = 1; room < first.length; room++) {
            peer.capacity = room;
            us.put(PEER, 20);
            FakeEngine.Sent last = us.put(PEER, 3);
            network.settle();
            peer.send(Bytes.put(PEER, US, 0, 2), Bytes.put(PEER, US, 0, 3));
            byte[] seen = {};
            for (int i = 0; i < 300 && !last.ended; i++) {
                network.settle();
                seen = Bytes.join(seen, peer.take());
            }

            assertThat(seen).isEqualTo(Bytes.join(first, Bytes.noop(2), Bytes.noop(3), second));
        }
    }

    @Test
    void onlyAMessageOfWhichNothingHasLeftIsWithdrawnOrKnownNotToHaveArrived() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 1;
        FakeEngine.Sent begun = us.put(PEER, 8);
        FakeEngine.Sent withdrawn = us.put(PEER, 8);
        FakeEngine.Sent queued = us.put(PEER, 8);
        network.settle();
        assertThat(us.link.withdraw(begun)).isFalse();
        assertThat(us.link.withdraw(withdrawn)).isTrue();

        peer.other.reset = true;
        network.settle();

        assertFailed(begun, Reason.CONNECTION_LOST, true, "Connection reset");
        assertFailed(queued, Reason.CONNECTION_LOST, false, "Connection reset");
        assertThat(withdrawn.ended).isFalse();
    }

    @Test
    void aMessageThatHasLeftWithAnotherCannotBeWithdrawnWhileThatOneIsReported() {
        connect(3, CONTROL);
        FakeEngine.Sent first = us.put(PEER, 8);
        FakeEngine.Sent second = us.put(PEER, 8);
        List<Boolean> withdrawn = new ArrayList<>();
        first.onEnd = () -> withdrawn.add(us.link.withdraw(second));
        network.settle();

        assertThat(withdrawn).containsExactly(false);
        assertThat(second.succeeded()).isTrue();
    }

    @Test
    void afterAnExceptionInAWriteAnythingMayHaveArrived() {
        connect(3, CONTROL).other.writeFailure = new IllegalStateException("memory fault");
        List<FakeEngine.Sent> messages = List.of(us.put(PEER, 8), us.put(PEER, 8));
        network.settle();

        messages.forEach(message -> assertFailed(message, Reason.SYSTEM_ERROR, true, "memory fault"));
    }

    @Test
    void anEndlessSenderGetsOneTurnInEachStep() {
        FakeStream peer = connect(3, CONTROL);
        sendInTurn(1000);

        network.step();
        int inOneStep = peer.take().length;
        network.settle();

        assertThat(inOneStep).isBetween(96, 96 * 100);
        assertThat(inOneStep + peer.take().length).isEqualTo(96 * 1000);
    }

    private void sendInTurn(int count) {
        if (count > 0) {
            us.put(PEER, 0).onEnd = () -> sendInTurn(count - 1);
        }
    }

    @Test
    void aMessageSentFromInsideAFailureGetsAFreshDial() {
        FakeStream old = connect(3, CONTROL);
        old.capacity = 0;
        listenAs(PEER);
        us.put(PEER, 8).onEnd = () -> us.put(PEER, 9);
        old.close();

        assertThat(answerDial(PEER, 3, CONTROL, CONTROL).take()).isEqualTo(Bytes.put(US, PEER, 9, 0));
    }
}

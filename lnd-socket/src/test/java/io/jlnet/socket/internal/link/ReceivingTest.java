package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceivingTest extends LinkFixture {
    @BeforeEach
    void startLink() throws LnetException {
        start();
    }

    private void assertReceived(int... lengths) {
        assertThat(us.received).hasSize(lengths.length).allMatch(each -> each.finished && each.failure == null);
        for (int i = 0; i < lengths.length; i++) {
            assertThat(us.received.get(i).payload()).isEqualTo(Bytes.pattern(lengths[i]));
            assertThat(us.received.get(i).sender).isEqualTo(PEER);
        }
        us.received.clear();
    }

    private void sendInTwo(FakeStream peer, byte[] bytes, int split) {
        peer.send(Arrays.copyOf(bytes, split));
        network.settle();
        peer.send(Arrays.copyOfRange(bytes, split, bytes.length));
        network.settle();
    }

    @Test
    void framesMayBeSplitAtAnyByte() {
        FakeStream peer = connect(3, CONTROL);
        byte[] bytes = Bytes.join(
                Bytes.put(PEER, US, 30, 2),
                Bytes.noop(1),
                Bytes.put(PEER, US, 0, 0),
                Bytes.noop(0),
                Bytes.put(PEER, US, 1, 3));
        for (int split = 1; split < bytes.length; split++) {
            sendInTwo(peer, bytes, split);

            assertReceived(30, 0, 1);
            assertThat(peer.take()).isEqualTo(Bytes.join(Bytes.noop(2), Bytes.noop(3)));
        }
    }

    @Test
    void largePayloadsGoStraightToTheirDestination() {
        FakeStream peer = connect(3, BULK_OUT);
        int readsBefore = peer.other.reads;
        peer.send(Bytes.put(PEER, US, Node.MTU, 0), Bytes.put(PEER, US, Node.MTU - 1, 0));
        network.settle();

        assertReceived(Node.MTU, Node.MTU - 1);
        assertThat(peer.other.directBytes).isEqualTo(2 * Node.MTU - 1);
        assertThat(peer.other.reads - readsBefore).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, false, 0, 64",
        "PUT, true, 0, 256",
        "ACK, true, 8, 32",
        "ACK, true, 255, 128",
        "ACK, true, 9999, 256"
    })
    void smallMessagesAreReadInBatchesThatKeepBothEndsBusy(
            MessageType type, boolean hasHandle, int awaited, int batch) {
        FakeStream peer = connect(3, CONTROL);
        us.awaited = awaited;
        Header header = Bytes.putHeader(PEER, US, 0);
        header.type = type;
        header.handleNode = hasHandle ? 1 : Header.NO_HANDLE;
        header.handleObject = header.handleNode;
        ByteBuffer frame = ByteBuffer.wrap(Bytes.put(PEER, US, 0, 0)).order(ByteOrder.LITTLE_ENDIAN);
        header.encode(frame, FrameHeader.SIZE);
        peer.send(frame.array());
        network.settle();
        for (int i = 0; i < 500; i++) {
            peer.send(frame.array());
        }

        network.step();

        assertThat(us.received).hasSize(1 + batch);
    }

    @Test
    void droppedAndTruncatedMessagesAreConsumedAndAcknowledgedOnBulkIn() {
        FakeStream control = connect(3, CONTROL);
        FakeStream theirOut = connect(3, BULK_OUT);
        us.judge = message -> {
            message.length = 20_000;
            return us.received.size() == 1 ? Verdict.DROP : Verdict.ACCEPT;
        };
        control.send(Bytes.put(PEER, US, 300_000, 2), Bytes.put(PEER, US, 50_000, 3), Bytes.put(PEER, US, 9, 0));
        network.settle();

        assertThat(us.received.get(0).payload()).containsOnly(0);
        assertThat(us.received.get(1).payload())
                .isEqualTo(Bytes.join(Arrays.copyOf(Bytes.pattern(50_000), 20_000), new byte[30_000]));
        assertThat(us.received.get(2).payload()).isEqualTo(Bytes.pattern(9));
        assertThat(theirOut.take()).isEqualTo(Bytes.join(Bytes.noop(2), Bytes.noop(3)));
        assertThat(control.take()).isEmpty();
    }

    @Test
    void aVerdictThatIsPutOffStopsThatConnectionOnly() {
        FakeStream slow = connect(3, CONTROL);
        FakeStream other = connect(3, BULK_OUT);
        slow.send(Bytes.noop(1));
        network.settle();
        us.judge = message -> message.header.payloadLength == 7 ? Verdict.ACCEPT : Verdict.LATER;
        byte[] last = Bytes.put(PEER, US, 200_000, 0);
        slow.send(Bytes.put(PEER, US, 40, 0), Bytes.put(PEER, US, 0, 0), Arrays.copyOf(last, 50));
        network.settle();
        slow.send(Arrays.copyOfRange(last, 50, last.length));
        other.send(Bytes.put(PEER, US, 7, 0));
        network.advanceMillis(200_000);
        assertThat(us.received).extracting(each -> each.finished).containsExactly(false, true);

        for (int index : new int[] {0, 2, 3}) {
            assertThat(us.received).hasSize(Math.max(2, index + 1));
            us.received.get(index).resumer.resume(us.received.get(index), Verdict.ACCEPT);
            network.settle();
        }

        assertReceived(40, 7, 0, 200_000);
    }

    @Test
    void readsABigEndianPeerAndAnswersLittleEndian() {
        ByteOrder big = ByteOrder.BIG_ENDIAN;
        FakeStream peer = call(
                PEER,
                1023,
                Bytes.request(big, 1, US),
                Bytes.hello(big, 2, PEER, US, THEIR_INCARNATION, ANY),
                Bytes.checksummed(big, Bytes.message(big, 2, Bytes.putHeader(PEER, US, 33))));

        assertReceived(33);
        assertThat(peer.take()).isEqualTo(Bytes.join(ourHello(PEER, 2, ANY), Bytes.noop(2)));
        assertThat(us.events).containsExactly("up 7");
    }

    @Test
    void verifiesTheChecksumsOfVersion2() {
        FakeStream peer = connect(2, ANY);
        byte[] good = Bytes.checksummed(Bytes.LITTLE, Bytes.put(PEER, US, 200_000, 0));
        peer.send(Bytes.checksummed(Bytes.LITTLE, Bytes.noop(0)), Bytes.put(PEER, US, 5, 0));
        sendInTwo(peer, good, 50);
        assertReceived(5, 200_000);

        byte[] bad = good.clone();
        bad[150_000] ^= 1;
        peer.send(bad);
        network.settle();

        assertThat(us.received.get(0).failure.detail()).contains("wrong checksum");
        assertThat(peer.ended).isTrue();
    }

    @Test
    void aBadFrameClosesAllThePeersConnections() {
        byte[] put = Bytes.put(PEER, US, 0, 0);
        List<byte[]> frames = List.of(
                Bytes.frame(Bytes.LITTLE, 0xc2, 0, 0),
                Bytes.noop(2),
                Bytes.put(PEER, US, 0, 1),
                Bytes.withWord(put, 4, 1),
                Bytes.withWord(put, 24 + 24, 4),
                Bytes.withWord(put, 24 + 28, Node.MTU + 1),
                Bytes.withWord(put, 24 + 28, -1),
                put);
        us.judge = message -> Verdict.FATAL;
        for (byte[] frame : frames) {
            FakeStream bystander = connect(3, BULK_IN);
            connect(3, CONTROL).send(frame);
            network.settle();

            assertThat(bystander.ended).isTrue();
            assertThat(us.lastDown.reason()).isEqualTo(Reason.PROTOCOL_ERROR);
        }

        assertThat(us.protocolErrors).isEqualTo(frames.size());
        assertThat(us.received).hasSize(4).allMatch(message -> message.failure != null);
    }

    @Test
    void aPeerThatNeverReadsItsAcknowledgementsIsClosed() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 0;
        us.sinks = size -> Memory.EMPTY;
        byte[] frame = Bytes.put(PEER, US, 0, 2);
        for (int i = 0; i <= 1 << 16; i++) {
            peer.send(frame);
        }
        network.settle();

        assertThat(us.lastDown.detail()).contains("without reading");
    }

    @Test
    void memoryThatCannotBeWrittenCostsOnlyThatMessage() {
        FakeStream peer = connect(3, CONTROL);
        us.sinks = size -> Memory.wrap(ByteBuffer.allocate(size).asReadOnlyBuffer());
        peer.send(Bytes.put(PEER, US, 8, 0));
        network.settle();
        us.sinks = size -> Memory.wrap(ByteBuffer.allocate(size));
        peer.send(Bytes.put(PEER, US, 8, 0));
        network.settle();

        assertThat(us.received.get(0).failure.reason()).isEqualTo(Reason.BAD_BUFFER);
        assertThat(us.received.get(1).payload()).isEqualTo(Bytes.pattern(8));
        assertThat(peer.ended).isFalse();
    }
}

package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What closes a connection when it is received, and what does not. */
class ReceiptTest extends RigTest {
    private static final byte[] PAYLOAD = Rig.pattern(100);

    private static Frame.Descriptor fragments(int count) {
        return new Frame.Descriptor(1, Collections.nCopies(count, new Frame.Fragment(0, 16)));
    }

    private static Named<Function<Frames, Frame>> flaw(String name, Function<Frames, Frame> make) {
        return named(name, make);
    }

    private static Named<Function<Frames, Frame>> noop(String name, Consumer<ByteBuffer> change) {
        return flaw(name, frames -> frames.noop().with(change));
    }

    static Stream<Named<Function<Frames, Frame>>> flaws() {
        return Stream.of(
                noop("magic", bytes -> bytes.putInt(0, 0x45726963)),
                noop("version", bytes -> bytes.put(Frame.AT_VERSION, (byte) 0x11)),
                noop("type", bytes -> bytes.put(Frame.AT_TYPE, (byte) 0xd8)),
                noop("47 bytes", bytes -> bytes.limit(47)),
                noop("length above what came", bytes -> bytes.putInt(Frame.AT_LENGTH, 49)),
                noop("negative length", bytes -> bytes.putInt(Frame.AT_LENGTH, -1)),
                noop("length below the type's", bytes -> bytes.put(Frame.AT_TYPE, (byte) Frame.PUT_REQ)),
                noop("checksum", bytes -> bytes.putInt(Frame.AT_CHECKSUM, 1)),
                noop("wildcard source", bytes -> bytes.putLong(Frame.AT_SOURCE, -1)),
                noop("source", bytes -> bytes.put(Frame.AT_SOURCE, (byte) 9)),
                noop("source stamp", bytes -> bytes.putLong(Frame.AT_SOURCE_STAMP, 9)),
                noop("destination", bytes -> bytes.put(Frame.AT_DESTINATION, (byte) 9)),
                noop("destination stamp", bytes -> bytes.putLong(Frame.AT_DESTINATION_STAMP, 0)),
                noop("one credit too many", bytes -> bytes.put(Frame.AT_CREDITS, (byte) 1)),
                noop("255 credits", bytes -> bytes.put(Frame.AT_CREDITS, (byte) 255)),
                flaw("CONNREQ", frames -> frames.request(8, 257)),
                flaw("CONNACK", frames -> frames.handshake(Frame.CONNACK, 8, 257)),
                flaw("no fragment", frames -> frames.getRequest(1, fragments(0))),
                flaw("258 fragments", frames -> frames.getRequest(1, fragments(258))),
                flaw(
                        "fragments beyond the end",
                        frames -> frames.getRequest(1, fragments(1)).with(bytes -> bytes.putInt(132, 2))),
                flaw(
                        "a fragment count that overflows",
                        frames -> frames.getRequest(1, fragments(1)).with(bytes -> bytes.putInt(132, 0x40000000))),
                flaw("stray PUT_ACK", frames -> frames.putAck(0, 0, fragments(1))),
                flaw("stray PUT_NAK", frames -> frames.completion(Frame.PUT_NAK, -1, 0)),
                flaw("stray PUT_DONE", frames -> frames.completion(Frame.PUT_DONE, 0, 0)),
                flaw("stray GET_DONE", frames -> frames.completion(Frame.GET_DONE, 65536, 0)),
                flaw("LNet type", frames -> frames.immediate(PAYLOAD).with(bytes -> bytes.putInt(72, 9))),
                flaw("payload on a GET", frames -> frames.immediate(PAYLOAD).with(bytes -> bytes.putInt(72, 2))),
                flaw("payload above 1 MiB", frames -> frames.putRequest(Node.MTU + 1, 1)),
                flaw("a GET in a PUT_REQ", frames -> frames.putRequest(0, 1).with(bytes -> bytes.putInt(72, 2))),
                flaw(
                        "a PUT in a GET_REQ",
                        frames -> frames.getRequest(1, fragments(1)).with(bytes -> bytes.putInt(72, 1))));
    }

    private void assertClosedForProtocol(PeerConnection connection) {
        connection.awaitEnd();
        assertThat(rig.engine.protocolErrors).isOne();
        assertFault(rig.engine.peersDown.get(0), Reason.PROTOCOL_ERROR);
    }

    @ParameterizedTest
    @MethodSource("flaws")
    void closesTheConnection(Function<Frames, Frame> flaw) throws Exception {
        PeerConnection connection = connect();
        connection.sendAsItIs(flaw.apply(connection.frames));
        connection.sendAsItIs(connection.frames.immediate(PAYLOAD));
        assertClosedForProtocol(connection);
        assertThat(rig.engine.arrivals).allMatch(message -> message.failure != null);
    }

    @Test
    void closesWhenTheEngineFindsTheHeaderFatal() throws Exception {
        PeerConnection connection = connect();
        rig.engine.verdict = Inbound.Verdict.FATAL;
        connection.send(connection.frames.immediate(PAYLOAD));
        assertClosedForProtocol(connection);
    }

    @ParameterizedTest
    @ValueSource(ints = {Frame.PUT_DONE, Frame.GET_DONE})
    void closesOnAnAnswerOfTheWrongKind(int type) throws Exception {
        PeerConnection connection = connect();
        Departure put = rig.put(8192);
        connection.send(connection.frames.completion(
                type, connection.expect(Frame.PUT_REQ).cookie(), 0));
        assertClosedForProtocol(connection);
        assertThat(rig.outcome(put)).isNotNull();
    }

    @Test
    void closesOnASecondAnswerThoughAnotherTransferWaits() throws Exception {
        PeerConnection connection = connect();
        rig.put(8192);
        long cookie = connection.expect(Frame.PUT_REQ).cookie();
        connection.send(connection.frames.completion(Frame.PUT_NAK, cookie, 0));
        rig.settle();
        rig.put(8192);
        connection.expect(Frame.PUT_REQ);
        connection.send(connection.frames.completion(Frame.PUT_NAK, cookie, 0));
        assertClosedForProtocol(connection);
    }

    @Test
    void closesOnAMessageLongerThanItsBuffer() throws Exception {
        PeerConnection connection = connect();
        connection.send(connection.frames.immediate(new byte[3977]));
        connection.awaitEnd();
        assertThat(rig.fabric.takeViolations()).hasSize(1);
        assertThat(rig.engine.arrivals).isEmpty();
    }

    @Test
    void closesOnRequestsWithoutEndFromAPeerThatIgnoresItsCredits() throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = rig.registered(new byte[8192]);
        for (int i = 0; i < 1000 && !connection.ended; i++) {
            connection.sendAsItIs(connection.frames.putRequest(8192, i));
            rig.settle();
        }
        assertClosedForProtocol(connection);
    }

    @Test
    void losesOnlyTheMessageWhosePayloadIsCutShort() throws Exception {
        PeerConnection connection = connect();
        connection.send(connection.frames.immediate(PAYLOAD).with(bytes -> bytes.putInt(76, 101)));
        assertFault(rig.arrival().failure, Reason.PROTOCOL_ERROR, "cut short");
        rig.put(1);
        assertThat(connection.expect(Frame.IMMEDIATE).credits()).isOne();
    }

    @Test
    void takesEitherChecksumAndIgnoresSurplusBytes() throws Exception {
        PeerConnection connection = connect();
        connection.send(connection.frames.immediate(PAYLOAD).withChecksum(true));
        connection.send(connection.frames.immediate(PAYLOAD).withChecksum(false));
        connection.send(connection.frames.immediate(PAYLOAD).with(bytes -> bytes.limit(4096)));
        rig.settle();
        assertThat(rig.engine.arrivals).hasSize(3).allMatch(message -> message.failure == null);
    }

    @Test
    void survivesMangledMessages() throws Exception {
        start();
        rig.engine.store = rig.registered(new byte[8192]);
        Random random = new Random(1);
        PeerConnection connection = peer.connect();
        int closed = 0;
        for (int i = 0; i < 300; i++) {
            Frame frame = i % 2 == 0 ? connection.frames.immediate(PAYLOAD) : connection.frames.putRequest(5000, i);
            frame.bytes.put(random.nextInt(128), (byte) random.nextInt());
            // This peer keeps no books.
            connection.credits = 0;
            connection.sendAsItIs(frame);
            rig.settle();
            if (connection.ended) {
                closed++;
                connection = peer.connect();
            }
        }
        assertThat(closed).isBetween(50, 250);
    }

    @Test
    void keepsItsPlaceWhenTheEngineResumesAnotherMessageInsideSubmit() throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = rig.registered(new byte[8192]);
        rig.engine.verdict = Inbound.Verdict.LATER;
        connection.send(connection.frames.putRequest(8192, 1));
        var held = rig.arrival();
        rig.engine.verdict = Inbound.Verdict.ACCEPT;
        rig.engine.onSubmit = () -> held.resume(Inbound.Verdict.DROP);
        connection.send(connection.frames.putRequest(8192, 2));
        assertThat(connection.expect(Frame.PUT_NAK).cookie()).isEqualTo(1);
        assertThat(connection.expect(Frame.PUT_ACK).cookie()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"ACCEPT", "LATER"})
    void endsAMessageWhoseConnectionTheEngineClosesInsideSubmit(Inbound.Verdict verdict) throws Exception {
        PeerConnection connection = connect();
        rig.engine.store = Memory.wrap(ByteBuffer.allocate(8192));
        rig.engine.verdict = verdict;
        rig.engine.onSubmit = () -> rig.link.disconnect(Rig.PEER, new Fault(Reason.TIMED_OUT, "given up"));
        connection.send(connection.frames.putRequest(8192, 1));
        assertFault(rig.arrival().failure, Reason.TIMED_OUT, "given up");
    }
}

package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Arrival;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages whose source or destination is not an end of the connection. */
class RoutedTrafficTest extends RigTest {
    private static final Nid FAR = Nid.parse("10.1.0.1@tcp");
    private static final Nid FARTHER = Nid.parse("10.2.0.1@tcp2");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGetToOrFromARouterIsNeverDirect(boolean forwarded) throws Exception {
        PeerConnection connection = connect();
        Departure get = rig.message(MessageType.GET, rig.registered(new byte[8192]));
        get.exactLength = true;
        get.header.source = forwarded ? FAR : Rig.NID;
        get.header.destination = forwarded ? Rig.PEER : FAR;
        rig.send(get);
        Header sent = connection.expect(Frame.IMMEDIATE).header();
        assertThat(sent.source).isEqualTo(get.header.source);
        assertThat(sent.destination).isEqualTo(get.header.destination);
        assertThat(sent.length).isEqualTo(8192);
    }

    @Test
    void aDirectGetForAnotherNodeClosesTheConnection() throws Exception {
        PeerConnection connection = connect();
        Frame request = connection.frames.getRequest(1, peer.sink(8192).describe(8192));
        header(MessageType.GET, 0).encode(request.bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN), Frame.AT_BODY);
        connection.send(request);
        connection.awaitEnd();
        assertThat(rig.engine.protocolErrors).isOne();
    }

    @ParameterizedTest
    @CsvSource({"PUT, 100", "PUT, 8192", "REPLY, 100", "REPLY, 8192", "ACK, 0", "GET, 0"})
    void everyTypeCanWaitForSecondsAndHoldsItsCreditMeanwhile(MessageType type, int length) throws Exception {
        PeerConnection connection = connect();
        boolean bulk = length > 4096;
        rig.engine.verdict = Inbound.Verdict.LATER;
        rig.engine.store = rig.registered(new byte[8192]);
        for (int i = 0; i < 8; i++) {
            connection.send(connection.frames.carrying(bulk ? Frame.PUT_REQ : Frame.IMMEDIATE, header(type, length)));
        }
        rig.pass(Duration.ofSeconds(15));
        assertThat(connection.credits).isZero();
        assertThat(rig.engine.arrivals).hasSize(8).allMatch(message -> message.finishes == 0);

        for (Arrival message : rig.engine.arrivals) {
            assertThat(List.of(message.sender, message.header.source, message.header.destination))
                    .containsExactly(Rig.PEER, FAR, FARTHER);
            message.resume(Inbound.Verdict.ACCEPT);
            if (bulk) {
                Frame ack = connection.expect(Frame.PUT_ACK);
                connection.write(ack.descriptor(), Rig.pattern(length));
                connection.send(connection.frames.completion(Frame.PUT_DONE, ack.sinkCookie(), length));
            }
            rig.until("the message", () -> message.finishes == 1);
            assertThat(message.failure).isNull();
        }
        assertThat(connection.credits).isGreaterThan(4);
    }

    private static Header header(MessageType type, int payloadLength) {
        Header header = new Header();
        header.type = type;
        header.source = FAR;
        header.destination = FARTHER;
        header.payloadLength = payloadLength;
        return header;
    }
}

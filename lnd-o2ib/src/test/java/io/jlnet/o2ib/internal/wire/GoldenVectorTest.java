package io.jlnet.o2ib.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages that two Lustre 2.17 nodes sent each other over Soft-RoCE. */
class GoldenVectorTest {
    private static final Nid ONE = Nid.parse("10.77.0.1@o2ib");
    private static final Nid TWO = Nid.parse("10.77.0.2@o2ib");
    private static final ConnectionEnds AT_ONE = new ConnectionEnds(ONE, 0x66374069d4e57L, TWO, 0x6637406fe766cL);
    private static final ConnectionEnds AT_TWO = new ConnectionEnds(TWO, AT_ONE.peerStamp(), ONE, AT_ONE.localStamp());
    private static final String ONE_TO_TWO = "01004d0a00000500574e9d067463060002004d0a000005006c76fe0674630600";
    private static final String TWO_TO_ONE = "02004d0a000005006c76fe067463060001004d0a00000500574e9d0674630600";

    private final ByteBuffer written = ByteBuffer.allocate(Layout.MAX_MESSAGE);
    private final Header header = new Header();
    private final RemoteSink sink = new RemoteSink();
    private byte[] vector;
    private MessageReader reader;

    private static byte[] bytes(String... hex) {
        return HexFormat.of().parseHex(String.join("", hex));
    }

    /** Reads a vector, and begins to write the same message. */
    private MessageWriter read(IbType type, int credits, ConnectionEnds receiver, String... hex) {
        vector = bytes(hex);
        reader = new MessageReader(ByteBuffer.wrap(vector));
        assertThat(reader.open(0, vector.length)).isNull();
        assertThat(reader.type()).isEqualTo(type);
        assertThat(reader.credits()).isEqualTo(credits);
        assertThat(reader.ends()).isEqualTo(receiver);
        Arrays.fill(written.array(), (byte) 0xee);
        return new MessageWriter(written).begin(0, type, credits, sender(receiver));
    }

    private static ConnectionEnds sender(ConnectionEnds receiver) {
        return new ConnectionEnds(receiver.peer(), receiver.peerStamp(), receiver.local(), receiver.localStamp());
    }

    private void assertWrittenAsRead(MessageWriter writer) {
        assertThat(Arrays.copyOf(written.array(), writer.size())).isEqualTo(vector);
    }

    @Test
    void handshake() {
        ConnectionEnds unknown = new ConnectionEnds(TWO, 0, ONE, AT_ONE.localStamp());
        read(
                IbType.CONNREQ,
                0,
                unknown,
                "911be90b1200c0003800000000000000",
                "01004d0a00000500574e9d067463060002004d0a000005000000000000000000",
                "0800010100100000");
        assertThat(reader.params()).isEqualTo(new ConnectionParams(8, 257));
        assertThat(MessageWriter.handshake(IbType.CONNREQ, sender(unknown), reader.params()))
                .isEqualTo(vector);
        read(IbType.CONNACK, 0, AT_ONE, "911be90b1200c1003800000000000000", TWO_TO_ONE, "0800010100100000");
        assertThat(MessageWriter.handshake(IbType.CONNACK, AT_TWO, reader.params()))
                .isEqualTo(vector);
    }

    @Test
    void rejection() {
        byte[] sent = bytes("911be90b12000700c1a8bf02746306000800010100100000");
        Rejection expected =
                new Rejection(0x12, Rejection.MSG_QUEUE_SIZE, 0x6637402bfa8c1L, new ConnectionParams(8, 257));
        assertThat(Rejection.decode(ByteBuffer.wrap(Arrays.copyOf(sent, 148)))).isEqualTo(expected);
        assertThat(expected.encode()).isEqualTo(sent);
    }

    @Test
    void noop() {
        assertWrittenAsRead(read(IbType.NOOP, 4, AT_TWO, "911be90b1200d0043000000000000000", ONE_TO_TWO));
    }

    @ParameterizedTest
    @CsvSource({
        "GET, 0, 0, 911be90b1200d1007800000000000000,"
                + "02004d0a0000050001004d0a0000050039300000393000000200000000000000dd9f5da9397df418311c000000000000"
                + "000000000000008000000000000000001001000000000000",
        "REPLY, 1, 48, 911be90b1200d101a800000000000000,"
                + "01004d0a0000050002004d0a0000050039300000393000000300000030000000dd9f5da9397df418311c000000000000"
                + "000000000000000000000000000000000000000000000000"
                + "676e69701e000000393000000200000000000000000009000a0000000000000002004d0a00000500dec0aa1500000000",
        "PUT, 1, 48, 911be90b1200d101a800000000000000,"
                + "02004d0a0000050001004d0a0000050039300000393000000100000030000000dd9f5da9397df418351c000000000000"
                + "000000000000008000000000000000000000000000000000"
                + "676e69701e000000393000000200000000000000000009000c0000000000000001004d0a00000500dec0aa1500000000",
        "ACK, 0, 0, 911be90b1200d1007800000000000000,"
                + "01004d0a0000050002004d0a0000050039300000393000000000000000000000dd9f5da9397df418351c000000000000"
                + "000000000000008030000000000000000000000000000000"
    })
    void immediate(MessageType type, int credits, int length, String start, String body) {
        boolean request = type == MessageType.GET || type == MessageType.PUT;
        ConnectionEnds receiver = request ? AT_TWO : AT_ONE;
        MessageWriter writer =
                read(IbType.IMMEDIATE, credits, receiver, start, request ? ONE_TO_TWO : TWO_TO_ONE, body);
        assertThat(reader.readHeader(header, receiver)).isTrue();
        assertThat(header.type).isEqualTo(type);
        assertThat(header.payloadLength).isEqualTo(length);
        Memory payload = Memory.wrap(ByteBuffer.allocate(length));
        reader.copyPayload(payload, 0, length);
        writer.immediate(header, payload, 0);
        assertWrittenAsRead(writer);
    }

    @Test
    void putByRdma() {
        MessageWriter writer = read(
                IbType.PUT_REQ,
                3,
                AT_ONE,
                "911be90b1200d2038000000000000000",
                TWO_TO_ONE,
                "01004d0a0000050002004d0a0000050039300000393000000100000000400000ffffffffffffffffffffffffffffffff",
                "0e0000000000205a000000000000000034000000000000000700000000000000");
        assertThat(reader.readHeader(header, AT_ONE)).isTrue();
        assertThat(header.payloadLength).isEqualTo(16384);
        assertThat(reader.cookieToEcho()).isEqualTo(7);
        assertWrittenAsRead(writer.request(header, 7));

        writer = read(
                IbType.PUT_ACK,
                0,
                AT_TWO,
                "911be90b1200d4005400000000000000",
                ONE_TO_TWO,
                "07000000000000001e0000000000000057210600010000000040000000309c1abc8bffff");
        reader.readDescriptor(sink);
        assertThat(List.of(reader.answeredCookie(), reader.cookieToEcho(), sink.address(), sink.total()))
                .containsExactly(7L, 0x1eL, 0xffff8bbc1a9c3000L, 16384L);
        writer.putAck(7, 0x1e).descriptor(sink.key(), sink.address(), 16384);
        assertWrittenAsRead(writer);

        writer = read(
                IbType.PUT_DONE, 0, AT_ONE, "911be90b1200d5003c00000000000000", TWO_TO_ONE, "1e0000000000000000400000");
        assertThat(reader.status()).isEqualTo(16384);
        writer.completion(reader.answeredCookie(), reader.status());
        assertWrittenAsRead(writer);
    }

    @Test
    void getByRdma() {
        MessageWriter writer = read(
                IbType.GET_REQ,
                0,
                AT_ONE,
                "911be90b1200d6009400000000000000",
                TWO_TO_ONE,
                "01004d0a0000050002004d0a0000050039300000393000000200000000000000d3f3eb313b7df4183928000000000000",
                "100000000000205a340000000000000000400000000000000800000000000000",
                "390f0400010000000040000000000a555c8affff");
        assertThat(reader.readHeader(header, AT_ONE)).isTrue();
        reader.readDescriptor(sink);
        assertThat(List.of(header.portal, header.length, sink.key())).containsExactly(52, 16384, 0x40f39);
        writer.request(header, reader.cookieToEcho()).descriptor(sink.key(), sink.address(), (int) sink.total());
        assertWrittenAsRead(writer);

        writer = read(
                IbType.GET_DONE, 0, AT_TWO, "911be90b1200d7003c00000000000000", ONE_TO_TWO, "080000000000000000400000");
        assertThat(reader.answeredCookie()).isEqualTo(8);
        writer.completion(8, reader.status());
        assertWrittenAsRead(writer);
    }

    /** Not captured: computed from the description of the checksum. */
    @Test
    void checksum() {
        ByteBuffer request = ByteBuffer.wrap(bytes(
                "911be90b1200c00038000000000000000101a8c0000005000100000000f00500",
                "0201a8c00000050000000000000000000800000100100000"));
        assertThat(Checksum.of(request, 0, 56, true)).isEqualTo(0x0a05f61a);
        assertThat(Checksum.of(request, 0, 56, false)).isEqualTo(0xdb86261e);
    }
}

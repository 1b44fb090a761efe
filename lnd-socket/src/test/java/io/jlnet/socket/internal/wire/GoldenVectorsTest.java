package io.jlnet.socket.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bytes recorded between two Lustre 2.17 nodes, of which the first dialled. */
class GoldenVectorsTest {
    private static final Nid FIRST = Nid.parse("10.77.1.1@tcp");
    private static final Nid SECOND = Nid.parse("10.77.1.2@tcp");
    private static final String FRAME = "c10000000000000000000000000000000000000000000000";
    private static final String FRAME_WITH_COOKIE = "c10000000000000002000000000000000000000000000000";
    private static final String TO_SECOND = "02014d0a0000020001014d0a000002003930000039300000";
    private static final String TO_FIRST = "01014d0a0000020002014d0a000002003930000039300000";

    private static ByteBuffer bytes(String hex) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(hex)).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Test
    void connectionRequest() throws Exception {
        ByteBuffer recorded = bytes("0071ceac0100000002014d0a00000200");

        assertThat(Magic.detect(recorded)).isEqualTo(Magic.REQUEST);
        assertThat(ConnectionRequest.decode(recorded)).isEqualTo(SECOND);
        assertThat(ConnectionRequest.encode(SECOND)).isEqualTo(recorded);
    }

    @ParameterizedTest
    @CsvSource({"01,CONTROL", "02,BULK_IN", "03,BULK_OUT"})
    void hellos(String code, ConnectionType type) throws Exception {
        assertHello(
                "636972450300000001014d0a0000020002014d0a000002003930000000000000562ea417267df418" + "0000000000000000"
                        + code + "00000000000000",
                new Hello(3, FIRST, SECOND, 12345, 0, 0x18f47d2617a42e56L, 0, type));
        assertHello(
                "636972450300000002014d0a0000020001014d0a000002003930000000000000a1b2a363267df418" + "0000000000000000"
                        + code + "00000000000000",
                new Hello(3, SECOND, FIRST, 12345, 0, 0x18f47d2663a3b2a1L, 0, type));
    }

    private static void assertHello(String hex, Hello expected) throws WireException {
        assertThat(Magic.detect(bytes(hex))).isEqualTo(Magic.HELLO);
        assertThat(Hello.decode(bytes(hex))).isEqualTo(expected);
        assertThat(expected.encode()).isEqualTo(bytes(hex));
    }

    /** Decodes a frame's headers, and checks that they encode to the same bytes. */
    private static Header roundTrip(String hex, long cookie, MessageType type, int payloadLength) {
        ByteBuffer recorded = bytes(hex);
        Header header = new Header();
        assertThat(header.decode(recorded, FrameHeader.SIZE, FIRST, SECOND)).isTrue();
        assertThat(FrameHeader.type(recorded, 0, false)).isEqualTo(FrameHeader.MESSAGE);
        assertThat(FrameHeader.requestCookie(recorded, 0, false)).isEqualTo(cookie);
        assertThat(header.type).isEqualTo(type);
        assertThat(header.payloadLength).isEqualTo(payloadLength);

        ByteBuffer encoded = bytes("ee".repeat(FrameHeader.headersSize(false)));
        FrameHeader.encode(encoded, 0, FrameHeader.MESSAGE, cookie, 0);
        header.encode(encoded, FrameHeader.SIZE);
        assertThat(encoded).isEqualTo(bytes(hex));
        return header;
    }

    @Test
    void pingAndItsReply() {
        String handle = "87ea157d257df4180d00000000000000";
        Header get = roundTrip(
                FRAME + TO_SECOND + "0200000000000000" + handle + "00000000000000800000000000000000780f000000000000",
                0,
                MessageType.GET,
                0);
        Header reply =
                roundTrip(FRAME + TO_FIRST + "0300000030000000" + handle + "00".repeat(24), 0, MessageType.REPLY, 48);

        assertThat(List.of(get.source, get.destination, reply.source)).containsExactly(FIRST, SECOND, SECOND);
        assertThat(get.matchBits).isEqualTo(Long.MIN_VALUE);
        assertThat(get.length).isEqualTo(3960);
        assertThat(reply.handleObject).isEqualTo(13);
    }

    @Test
    void pushAndItsAck() {
        String handleAndBits = "87ea157d257df41815000000000000000000000000000080";
        Header put = roundTrip(
                FRAME + TO_SECOND + "0100000030000000" + handleAndBits + "00".repeat(16), 0, MessageType.PUT, 48);
        Header ack = roundTrip(
                FRAME + TO_FIRST + "0000000000000000" + handleAndBits + "30" + "00".repeat(15), 0, MessageType.ACK, 0);

        assertThat(put.wantsAck()).isTrue();
        assertThat(ack.length).isEqualTo(48);
    }

    @Test
    void bulkPutAndItsZeroCopyAcknowledgement() {
        Header put = roundTrip(
                FRAME_WITH_COOKIE + TO_FIRST + "0100000000400000" + "ff".repeat(16)
                        + "0e00000000003c5a00000000000000003400000000000000",
                2,
                MessageType.PUT,
                16384);
        ByteBuffer recorded = bytes("c00000000000000000000000000000000200000000000000");
        ByteBuffer encoded = bytes("ee".repeat(FrameHeader.SIZE));
        FrameHeader.encode(encoded, 0, FrameHeader.NOOP, 0, FrameHeader.ackCookie(recorded, 0, false));

        assertThat(put.portal).isEqualTo(52);
        assertThat(put.wantsAck()).isFalse();
        assertThat(encoded).isEqualTo(recorded);
    }

    /** Not recorded, since kernels agree on version 3; these follow from the algorithm. */
    @Test
    void checksums() {
        CRC32 sum = new CRC32();
        FrameHeader.addToSum(sum, bytes("313233343536373839"), 0, 9);
        assertThat(FrameHeader.valueOf(sum)).isEqualTo(0x340bc6d9);

        FrameHeader.startSum(sum, bytes("c00000007d3d7e7500000000000000000200000000000000"), 0, FrameHeader.SIZE);
        assertThat(FrameHeader.valueOf(sum)).isEqualTo(0x757e3d7d);
    }
}

package io.jlnet.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderTest {
    private static final String GET = "0200000a00000200 0100000a00000200 3930000039300000 0200000000000000"
            + " 1100000000000000 2200000000000000 0000000000000080 0000000000000000 1001000000000000";

    private static final String LARGE_GET =
            "0c020001 20010db8000000000000000000000001 00020000 0a000001000000000000000000000000" + GET.substring(33);

    private final Header header = new Header();

    @Test
    void readsAPing() {
        Nid source = Nid.parse("10.0.0.1@tcp");
        assertThat(header.decode(bytes(GET), 0, source, Nid.LO)).isTrue();
        assertThat(header.source).isSameAs(source);
        assertThat(header.destination).hasToString("10.0.0.2@tcp");
        assertThat(List.of(header.sourcePid, header.destinationPid, header.portal, header.length))
                .containsExactly(12345, 12345, 0, 272);
        assertThat(List.of(header.handleNode, header.handleObject, header.matchBits))
                .containsExactly(0x11L, 0x22L, Long.MIN_VALUE);
    }

    @Test
    void readsAndWritesLargeNids() {
        assertThat(header.decodeLarge(bytes(LARGE_GET), 0, Nid.ANY, Nid.ANY)).isTrue();
        assertThat(header.destination).hasToString("2001:db8::1@tcp1");
        assertThat(header.source).hasToString("10.0.0.1@tcp");
        assertThat(header.length).isEqualTo(272);

        ByteBuffer dirty = bytes("aa".repeat(Header.LARGE_SIZE));
        header.encodeLarge(dirty, 0);
        assertThat(dirty).isEqualTo(bytes(LARGE_GET));
    }

    @ParameterizedTest
    @CsvSource({"0, 13", "0, 0", "20, -1", "39, 1"})
    void refusesALargeNidThatIsTooLongOrBadlyPadded(int at, byte value) {
        assertThat(header.decodeLarge(bytes(LARGE_GET).put(at, value), 0, Nid.ANY, Nid.ANY))
                .isFalse();
    }

    @Test
    void routedTrafficFromManyNodesReusesItsNids() {
        ByteBuffer small = bytes(GET);
        ByteBuffer large = bytes(LARGE_GET);
        Set<Nid> made = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < 50 * 500; i++) {
            header.decode(small.putShort(8, (short) (i % 500)), 0, Nid.ANY, Nid.ANY);
            assertThat(header.source.toLong()).isEqualTo(small.getLong(8));
            made.add(header.source);
            header.decodeLarge(large.putShort(18, (short) (i % 500)), 0, Nid.ANY, Nid.ANY);
            made.add(header.destination);
        }
        assertThat(Set.copyOf(made)).hasSize(1000);
        // Some may have had to displace what other tests left.
        assertThat(made.size()).isLessThan(1200);
    }

    /** The first four passed between two Lustre 2.17 kernels. */
    @ParameterizedTest
    @CsvSource({
        "GET, 0, 0, 0, 3960, 0, 02014d0a0000020001014d0a000002003930000039300000020000000000000087ea157d257df418"
                + "0d0000000000000000000000000000800000000000000000780f000000000000",
        "REPLY, 48, 0, 0, 0, 0, 01014d0a0000020002014d0a000002003930000039300000030000003000000087ea157d257df418"
                + "0d00000000000000 0000000000000000 0000000000000000 0000000000000000",
        "PUT, 48, 0, 0, 0, 0, 02014d0a0000020001014d0a000002003930000039300000010000003000000087ea157d257df418"
                + "1500000000000000 0000000000000080 0000000000000000 0000000000000000",
        "ACK, 0, 0, 0, 48, 0, 01014d0a0000020002014d0a000002003930000039300000000000000000000087ea157d257df418"
                + "1500000000000000 0000000000000080 3000000000000000 0000000000000000",
        "PUT, 1, 3, 4, 0, 2, 0200000a000002000100000a0000020039300000393000000100000001000000ffffffffffffffff"
                + "ffffffffffffffff 0100000000000000 0200000000000000 0300000004000000",
        "GET, 0, 3, 4, 5, 0, 0200000a000002000100000a00000200393000003930000002000000000000000100000000000000"
                + "0200000000000000 0100000000000000 0300000004000000 0500000000000000"
    })
    void writesWhatItRead(MessageType type, int payload, int portal, int offset, int length, long data, String hex) {
        assertThat(header.decode(bytes(hex), 0, Nid.ANY, Nid.ANY)).isTrue();
        assertThat(header.type).isEqualTo(type);
        assertThat(header.headerData).isEqualTo(data);
        assertThat(List.of(header.payloadLength, header.portal, header.offset, header.length))
                .containsExactly(payload, portal, offset, length);
        Header copy = new Header();
        copy.copyFrom(header);
        ByteBuffer dirty = bytes("aa".repeat(Header.SIZE + 2));
        copy.encode(dirty, 1);
        assertThat(dirty).isEqualTo(bytes("aa" + hex + "aa"));
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, false",
        "-1, 0, false",
        "0, 1, false",
        "2, 1, false",
        "1, 1048576, true",
        "3, 1048576, true",
        "1, 1048577, false",
        "3, 1048577, false",
        "1, -1, false"
    })
    void checksTypeAndPayloadLength(int type, int length, boolean valid) {
        assertThat(header.decode(bytes(GET).putInt(24, type).putInt(28, length), 0, Nid.ANY, Nid.ANY))
                .isEqualTo(valid);
    }

    @ParameterizedTest
    @CsvSource({"-1, -1, false", "-1, 0, true", "0, -1, true", "0, 0, true"})
    void onlyAllOnesDeclinesAnAck(long first, long second, boolean wanted) {
        header.handleNode = first;
        header.handleObject = second;
        assertThat(header.wantsAck()).isEqualTo(wanted);
    }

    static ByteBuffer bytes(String hex) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", ""))).order(ByteOrder.LITTLE_ENDIAN);
    }
}

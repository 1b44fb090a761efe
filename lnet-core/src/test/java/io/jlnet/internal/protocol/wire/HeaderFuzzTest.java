package io.jlnet.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** LNet's header in both forms, in a buffer that ends where it does. */
class HeaderFuzzTest extends FuzzTest {
    private static final Nid SMALL = Nid.parse("192.0.2.1@tcp");
    private static final Nid LARGE = Nid.parse("2001:db8::1@tcp");

    HeaderFuzzTest() {
        super(200);
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (MessageType type : MessageType.values()) {
            Header header = new Header();
            header.type = type;
            header.source = SMALL;
            header.destination = SMALL;
            seeds.add(encode(header, false));
            header.source = LARGE;
            seeds.add(encode(header, true));
        }
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) {
        boolean large = input.length > Header.SIZE;
        Header header = decode(input, large);
        if (header == null) {
            return false;
        }
        assertThat(header.payloadLength).isBetween(0, Node.MTU);
        assertThat(fields(decode(encode(header, large), large))).isEqualTo(fields(header));
        assertThat(fields(decode(encode(header, true), true))).isEqualTo(fields(header));
        return true;
    }

    private static Header decode(byte[] bytes, boolean large) {
        ByteBuffer from = ByteBuffer.wrap(Arrays.copyOf(bytes, large ? Header.LARGE_SIZE : Header.SIZE))
                .order(ByteOrder.LITTLE_ENDIAN);
        Header header = new Header();
        return (large ? header.decodeLarge(from, 0, LARGE, SMALL) : header.decode(from, 0, LARGE, SMALL))
                ? header
                : null;
    }

    private static byte[] encode(Header header, boolean large) {
        ByteBuffer to =
                ByteBuffer.allocate(large ? Header.LARGE_SIZE : Header.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        if (large) {
            header.encodeLarge(to, 0);
        } else {
            header.encode(to, 0);
        }
        return to.array();
    }

    private static List<Object> fields(Header header) {
        return List.of(
                header.type,
                header.source,
                header.source.toString(),
                header.destination,
                header.sourcePid,
                header.destinationPid,
                header.payloadLength,
                header.handleNode,
                header.handleObject,
                header.type == MessageType.REPLY ? 0 : header.matchBits,
                header.headerData,
                header.portal,
                header.offset,
                header.length);
    }
}

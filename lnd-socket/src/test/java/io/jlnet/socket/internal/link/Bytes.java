package io.jlnet.socket.internal.link;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;

/** What a scripted peer sends, laid out without the driver's own codecs. */
final class Bytes {
    static final ByteOrder LITTLE = ByteOrder.LITTLE_ENDIAN;

    private Bytes() {}

    static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static byte[] join(byte[]... parts) {
        ByteBuffer all = ByteBuffer.allocate(
                Arrays.stream(parts).mapToInt(part -> part.length).sum());
        Arrays.stream(parts).forEach(all::put);
        return all.array();
    }

    private static boolean isVersion4(int version) {
        return (version & 0xffff) == 4;
    }

    private static byte[] nid(ByteOrder order, Nid nid, boolean large) {
        if (!large) {
            return ByteBuffer.allocate(8).order(order).putLong(nid.toLong()).array();
        }
        return ByteBuffer.allocate(20)
                .put((byte) (nid.address().length - 4))
                .put((byte) nid.net().type())
                .putShort((short) nid.net().number())
                .put(nid.address())
                .array();
    }

    static byte[] request(ByteOrder order, int version, Nid wanted) {
        return ByteBuffer.allocate(version == 2 ? 28 : 16)
                .order(order)
                .putInt(0xacce7100)
                .putInt(version)
                .put(nid(order, wanted, version == 2))
                .array();
    }

    static byte[] portRequest(Nid wanted, boolean fromClient, int port, int wantedPort, long secret) {
        return ByteBuffer.allocate(44)
                .order(LITTLE)
                .putInt(0xacce7100)
                .putInt(0x6a6c0001)
                .put(nid(LITTLE, wanted, true))
                .putChar((char) port)
                .putChar((char) wantedPort)
                .putInt(fromClient ? 1 : 0)
                .putLong(secret)
                .array();
    }

    static byte[] hello(ByteOrder order, int version, Nid from, Nid to, long incarnation, int type) {
        boolean large = isVersion4(version);
        return ByteBuffer.allocate(large ? 80 : 56)
                .order(order)
                .putInt(0x45726963)
                .putInt(version)
                .put(nid(order, from, large))
                .put(nid(order, to, large))
                .putInt(12345)
                .putInt(0)
                .putLong(incarnation)
                .putLong(0)
                .putInt(type)
                .array();
    }

    static byte[] frame(ByteOrder order, int type, long request, long ack) {
        return ByteBuffer.allocate(24)
                .order(order)
                .putInt(type)
                .putInt(0)
                .putLong(request)
                .putLong(ack)
                .array();
    }

    static byte[] noop(long ack) {
        return frame(LITTLE, 0xc0, 0, ack);
    }

    static Header putHeader(Nid from, Nid to, int length) {
        Header header = new Header();
        header.source = from;
        header.destination = to;
        header.sourcePid = Node.PID;
        header.destinationPid = Node.PID;
        header.type = MessageType.PUT;
        header.payloadLength = length;
        return header;
    }

    static byte[] message(ByteOrder order, long cookie, Header header) {
        ByteBuffer encoded = ByteBuffer.allocate(Header.SIZE).order(LITTLE);
        header.encode(encoded, 0);
        return join(frame(order, 0xc1, cookie, 0), encoded.array(), pattern(header.payloadLength));
    }

    static byte[] put(Nid from, Nid to, int length, long cookie) {
        return message(LITTLE, cookie, putHeader(from, to, length));
    }

    /** Returns a PUT as version 4 frames it. */
    static byte[] largePut(Nid from, Nid to, int length) {
        byte[] small = put(Nid.LO, Nid.LO, length, 0);
        return join(
                Arrays.copyOf(small, 24),
                nid(LITTLE, to, true),
                nid(LITTLE, from, true),
                Arrays.copyOfRange(small, 40, small.length));
    }

    static byte[] withWord(byte[] bytes, int at, int word) {
        return ByteBuffer.wrap(bytes.clone()).order(LITTLE).putInt(at, word).array();
    }

    static byte[] checksummed(ByteOrder order, byte[] frame) {
        CRC32 sum = new CRC32();
        sum.update(frame);
        return ByteBuffer.wrap(frame.clone())
                .order(order)
                .putInt(4, ~(int) sum.getValue())
                .array();
    }
}

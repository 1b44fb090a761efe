package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An o2iblnd message as raw bytes, laid out from the protocol's description and with none of the driver's code. */
public final class Frame {
    public static final int MAGIC = 0x0be91b91;
    public static final int VERSION = 0x12;
    public static final int VERSION_WITH_PORTS = 0x6a12;

    public static final int CONNREQ = 0xc0;
    public static final int CONNACK = 0xc1;
    public static final int NOOP = 0xd0;
    public static final int IMMEDIATE = 0xd1;
    public static final int PUT_REQ = 0xd2;
    public static final int PUT_NAK = 0xd3;
    public static final int PUT_ACK = 0xd4;
    public static final int PUT_DONE = 0xd5;
    public static final int GET_REQ = 0xd6;
    public static final int GET_DONE = 0xd7;

    public static final int AT_VERSION = 4;
    public static final int AT_TYPE = 6;
    public static final int AT_CREDITS = 7;
    public static final int AT_LENGTH = 8;
    public static final int AT_CHECKSUM = 12;
    public static final int AT_SOURCE = 16;
    public static final int AT_SOURCE_STAMP = 24;
    public static final int AT_DESTINATION = 32;
    public static final int AT_DESTINATION_STAMP = 40;
    public static final int AT_BODY = 48;
    public static final int AT_PAYLOAD = 120;

    /** Its limit is the number of bytes on the wire. */
    public final ByteBuffer bytes;

    /** A stretch of a sink. */
    public record Fragment(long address, int length) {}

    /** A sink, as a message describes it. */
    public record Descriptor(int key, List<Fragment> fragments) {
        public long length() {
            return fragments.stream().mapToLong(Fragment::length).sum();
        }
    }

    Frame(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    /** Returns a changed self. */
    public Frame with(Consumer<ByteBuffer> change) {
        change.accept(bytes);
        return this;
    }

    /** Makes a CONNREQ into one that carries ports. */
    public Frame withPorts(boolean fromClient, int port, int wantedPort, long secret) {
        return with(data -> data.putChar(AT_VERSION, (char) VERSION_WITH_PORTS)
                .put(AT_CREDITS, (byte) (fromClient ? 1 : 0))
                .putChar(AT_CHECKSUM, (char) port)
                .putChar(AT_CHECKSUM + 2, (char) wantedPort)
                .putLong(AT_DESTINATION_STAMP, secret));
    }

    public int version() {
        return bytes.getChar(AT_VERSION);
    }

    public int type() {
        return Byte.toUnsignedInt(bytes.get(AT_TYPE));
    }

    public int credits() {
        return Byte.toUnsignedInt(bytes.get(AT_CREDITS));
    }

    public long sourceStamp() {
        return bytes.getLong(AT_SOURCE_STAMP);
    }

    public long destinationStamp() {
        return bytes.getLong(AT_DESTINATION_STAMP);
    }

    public int depth() {
        return bytes.getChar(AT_BODY);
    }

    public int maxFragments() {
        return bytes.getChar(AT_BODY + 2);
    }

    /** The cookie that the sender of a request chose, in the request or in its answer. Never swapped. */
    public long cookie() {
        return raw().getLong(type() == PUT_REQ || type() == GET_REQ ? AT_PAYLOAD : AT_BODY);
    }

    public long sinkCookie() {
        return raw().getLong(AT_BODY + 8);
    }

    public int status() {
        return bytes.getInt(AT_BODY + 8);
    }

    public Header header() {
        Header header = new Header();
        assertThat(header.decode(raw(), AT_BODY, Nid.ANY, Nid.ANY)).isTrue();
        return header;
    }

    public byte[] payload() {
        return Arrays.copyOfRange(toArray(), AT_PAYLOAD, bytes.getInt(AT_LENGTH));
    }

    public Descriptor descriptor() {
        int at = type() == PUT_ACK ? 64 : 128;
        int count = bytes.getInt(at + 4);
        assertThat(bytes.getInt(AT_LENGTH)).isEqualTo(at + 8 + 12 * count);
        return new Descriptor(
                bytes.getInt(at),
                IntStream.range(0, count)
                        .mapToObj(i -> new Fragment(bytes.getLong(at + 12 + 12 * i), bytes.getInt(at + 8 + 12 * i)))
                        .toList());
    }

    /** Fills in the checksum, as a build does whose {@code char} is signed, or is not. */
    public Frame withChecksum(boolean signed) {
        bytes.putInt(AT_CHECKSUM, 0);
        int sum = 0;
        for (int i = 0; i < bytes.getInt(AT_LENGTH); i++) {
            sum = Integer.rotateLeft(sum, 1) + (signed ? bytes.get(i) : Byte.toUnsignedInt(bytes.get(i)));
        }
        bytes.putInt(AT_CHECKSUM, sum == 0 ? 1 : sum);
        return this;
    }

    public byte[] toArray() {
        byte[] copy = new byte[bytes.limit()];
        bytes.get(0, copy);
        return copy;
    }

    ByteBuffer raw() {
        return bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(toArray(), 0, Math.min(bytes.limit(), 160));
    }
}

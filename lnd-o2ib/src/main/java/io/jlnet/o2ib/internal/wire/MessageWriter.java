package io.jlnet.o2ib.internal.wire;

import io.jlnet.internal.memory.Memory;
import io.jlnet.internal.wire.Header;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes one message at a time, little-endian: {@link #begin}, one method for the body, and {@link #size}. */
public final class MessageWriter {
    private final ByteBuffer memory;
    private int at;

    public MessageWriter(ByteBuffer memory) {
        this.memory = memory.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    public MessageWriter begin(int offset, IbType type, int credits, Identity ends) {
        at = offset;
        memory.putInt(at, Layout.MAGIC)
                .putShort(at + Layout.AT_VERSION, (short) Layout.VERSION)
                .put(at + Layout.AT_TYPE, (byte) type.code)
                .put(at + Layout.AT_CREDITS, (byte) credits)
                .putInt(at + Layout.AT_SIZE, type.size)
                .putInt(at + Layout.AT_CHECKSUM, 0)
                .putLong(at + Layout.AT_SOURCE, ends.local().toLong())
                .putLong(at + Layout.AT_SOURCE_STAMP, ends.localStamp())
                .putLong(at + Layout.AT_DESTINATION, ends.peer().toLong())
                .putLong(at + Layout.AT_DESTINATION_STAMP, ends.peerStamp());
        return this;
    }

    public int size() {
        return memory.getInt(at + Layout.AT_SIZE);
    }

    /** Returns a whole CONNREQ or CONNACK. */
    public static byte[] handshake(IbType type, Identity ends, Limits limits) {
        ByteBuffer bytes = ByteBuffer.allocate(type.size);
        limits.write(new MessageWriter(bytes).begin(0, type, 0, ends).memory, Layout.AT_QUEUE_DEPTH);
        return bytes.array();
    }

    public void immediate(Header header, Memory payload, long offset) {
        header.encode(memory, at + Layout.AT_BODY);
        payload.copyTo(offset, memory, at + Layout.AT_PAYLOAD, header.payloadLength);
        memory.putInt(at + Layout.AT_SIZE, Layout.AT_PAYLOAD + header.payloadLength);
    }

    /** The body of a PUT_REQ, and of a GET_REQ up to its {@link #descriptor}. */
    public MessageWriter request(Header header, long cookie) {
        header.encode(memory, at + Layout.AT_BODY);
        memory.putLong(at + Layout.AT_REQUEST_COOKIE, cookie);
        return this;
    }

    /** The body of a PUT_ACK up to its {@link #descriptor}. */
    public MessageWriter putAck(long sourceCookie, long sinkCookie) {
        memory.putLong(at + Layout.AT_ANSWERED_COOKIE, sourceCookie).putLong(at + Layout.AT_SINK_COOKIE, sinkCookie);
        return this;
    }

    /** Advertises one fragment, which suits every peer. */
    public void descriptor(int key, long address, int length) {
        int fixed = size();
        memory.putInt(at + fixed - Layout.KEY_FROM_END, key)
                .putInt(at + fixed - Layout.COUNT_FROM_END, 1)
                .putInt(at + fixed, length)
                .putLong(at + fixed + Layout.FRAGMENT_ADDRESS, address)
                .putInt(at + Layout.AT_SIZE, fixed + Layout.FRAGMENT_SIZE);
    }

    /** The body of a PUT_NAK, PUT_DONE or GET_DONE. */
    public void completion(long cookie, int status) {
        memory.putLong(at + Layout.AT_ANSWERED_COOKIE, cookie).putInt(at + Layout.AT_STATUS, status);
    }
}

package io.jlnet.o2ib.internal.wire;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes one message at a time, little-endian: {@link #begin}, one method for the body, and {@link #size}. */
public final class MessageWriter {
    private final ByteBuffer memory;
    private int at;
    private int size;

    public MessageWriter(ByteBuffer memory) {
        this.memory = memory.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    public MessageWriter begin(int offset, IbType type, int credits, ConnectionEnds ends) {
        at = offset;
        size = type.size;
        long firstWord = Layout.MAGIC
                | (long) Layout.VERSION << (Byte.SIZE * Layout.AT_VERSION)
                | (long) type.code << (Byte.SIZE * Layout.AT_TYPE)
                | (long) credits << (Byte.SIZE * Layout.AT_CREDITS);
        // The size's upper half is the checksum, 0 for none.
        memory.putLong(at, firstWord)
                .putLong(at + Layout.AT_SIZE, size)
                .putLong(at + Layout.AT_SOURCE, ends.local().toLong())
                .putLong(at + Layout.AT_SOURCE_STAMP, ends.localStamp())
                .putLong(at + Layout.AT_DESTINATION, ends.peer().toLong())
                .putLong(at + Layout.AT_DESTINATION_STAMP, ends.peerStamp());
        return this;
    }

    public int size() {
        return size;
    }

    private void resize(int bytes) {
        size = bytes;
        memory.putInt(at + Layout.AT_SIZE, bytes);
    }

    /** Returns a whole CONNREQ or CONNACK. */
    public static byte[] handshake(IbType type, ConnectionEnds ends, ConnectionParams params) {
        ByteBuffer bytes = ByteBuffer.allocate(type.size);
        params.write(new MessageWriter(bytes).begin(0, type, 0, ends).memory, Layout.AT_QUEUE_DEPTH);
        return bytes.array();
    }

    public void immediate(Header header, Memory payload, long offset) {
        header.encode(memory, at + Layout.AT_BODY);
        payload.copyTo(offset, memory, at + Layout.AT_PAYLOAD, header.payloadLength);
        resize(Layout.AT_PAYLOAD + header.payloadLength);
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
                .putLong(at + fixed + Layout.FRAGMENT_ADDRESS, address);
        resize(fixed + Layout.FRAGMENT_SIZE);
    }

    /** The body of a PUT_NAK, PUT_DONE or GET_DONE. */
    public void completion(long cookie, int status) {
        memory.putLong(at + Layout.AT_ANSWERED_COOKIE, cookie).putInt(at + Layout.AT_STATUS, status);
    }
}

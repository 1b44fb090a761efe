package io.jlnet.o2ib.internal.wire;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A view of one received message at a time, in its sender's byte order. */
public final class MessageReader {
    private final ByteBuffer little;
    private final ByteBuffer big;
    private ByteBuffer fields;
    private IbType type = IbType.NOOP;
    private int at;
    private int size;

    public MessageReader(ByteBuffer memory) {
        little = memory.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        big = memory.duplicate().order(ByteOrder.BIG_ENDIAN);
        fields = little;
    }

    /** Moves to a message, and returns what is wrong with its framing, or null if its fields may be read. */
    public @Nullable String open(int offset, int received) {
        at = offset;
        if (received < Layout.AT_BODY) {
            return "a message of only " + received + " bytes";
        }
        if (fields.getInt(at) != Layout.MAGIC) {
            fields = fields == little ? big : little;
            if (fields.getInt(at) != Layout.MAGIC) {
                return "a wrong magic number";
            }
        }
        if (fields.getChar(at + Layout.AT_VERSION) != Layout.VERSION) {
            return "protocol version 0x" + Integer.toHexString(fields.getChar(at + Layout.AT_VERSION));
        }
        IbType known = IbType.of(fields.get(at + Layout.AT_TYPE));
        if (known == null) {
            return "an unknown message type";
        }
        type = known;
        size = fields.getInt(at + Layout.AT_SIZE);
        if (size < known.size || size > received) {
            return "a " + known + " of impossible length";
        }
        if (known.hasDescriptor() && !isDescriptorWhole()) {
            return "a " + known + " with a bad fragment count";
        }
        if (!Checksum.holds(fields, at, size)) {
            return "a wrong checksum";
        }
        return Nid.ANY.toLong() == fields.getLong(at + Layout.AT_SOURCE) ? "the wildcard as its NID" : null;
    }

    /** Moves back to a message that {@link #open} has passed. */
    public void returnTo(int offset) {
        if (offset != at) {
            open(offset, Layout.MAX_MESSAGE);
        }
    }

    private boolean isDescriptorWhole() {
        int count = fragmentCount();
        return count >= 1 && count <= Layout.MAX_FRAGMENTS && type.size + count * Layout.FRAGMENT_SIZE <= size;
    }

    public IbType type() {
        return type;
    }

    public int size() {
        return size;
    }

    public int credits() {
        return Byte.toUnsignedInt(fields.get(at + Layout.AT_CREDITS));
    }

    /** Returns the two ends as the receiver sees them. */
    public ConnectionEnds ends() {
        return new ConnectionEnds(
                Nid.fromLong(fields.getLong(at + Layout.AT_DESTINATION)),
                fields.getLong(at + Layout.AT_DESTINATION_STAMP),
                Nid.fromLong(fields.getLong(at + Layout.AT_SOURCE)),
                fields.getLong(at + Layout.AT_SOURCE_STAMP));
    }

    public boolean belongsTo(ConnectionEnds ends) {
        return fields.getLong(at + Layout.AT_SOURCE) == ends.peer().toLong()
                && fields.getLong(at + Layout.AT_SOURCE_STAMP) == ends.peerStamp()
                && fields.getLong(at + Layout.AT_DESTINATION) == ends.local().toLong()
                && fields.getLong(at + Layout.AT_DESTINATION_STAMP) == ends.localStamp();
    }

    public ConnectionParams params() {
        return ConnectionParams.read(fields, at + Layout.AT_QUEUE_DEPTH);
    }

    /** See {@link Header#decode}. */
    public boolean readHeader(Header into, ConnectionEnds ends) {
        return into.decode(little, at + Layout.AT_BODY, ends.peer(), ends.local());
    }

    /** Copies the start of an IMMEDIATE's payload. */
    public void copyPayload(Memory to, long offset, int length) {
        to.copyFrom(offset, little, at + Layout.AT_PAYLOAD, length);
    }

    /** Returns the cookie that the answer must bring back. Cookies are never swapped. */
    public long cookieToEcho() {
        return little.getLong(at + (type == IbType.PUT_ACK ? Layout.AT_SINK_COOKIE : Layout.AT_REQUEST_COOKIE));
    }

    /** Returns the cookie of ours that this message answers. */
    public long answeredCookie() {
        return little.getLong(at + Layout.AT_ANSWERED_COOKIE);
    }

    public int status() {
        return fields.getInt(at + Layout.AT_STATUS);
    }

    private int fragmentCount() {
        return fields.getInt(at + type.size - Layout.COUNT_FROM_END);
    }

    public void readDescriptor(RemoteSink into) {
        into.reset(fields.getInt(at + type.size - Layout.KEY_FROM_END));
        for (int i = 0, count = fragmentCount(); i < count; i++) {
            int fragment = at + type.size + i * Layout.FRAGMENT_SIZE;
            into.add(
                    fields.getLong(fragment + Layout.FRAGMENT_ADDRESS),
                    Integer.toUnsignedLong(fields.getInt(fragment)));
        }
    }
}

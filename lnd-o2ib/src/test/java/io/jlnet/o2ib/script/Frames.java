package io.jlnet.o2ib.script;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes the messages that one incarnation of a kernel sends to another node. */
public record Frames(ByteOrder order, Nid source, long sourceStamp, Nid destination, long destinationStamp) {
    public static final int PORTAL = 9;

    public Frames to(long stamp) {
        return new Frames(order, source, sourceStamp, destination, stamp);
    }

    /** Speaks as the sender of a request, whoever that says it is. */
    Frames from(Frame request) {
        Nid named = Nid.fromLong(request.bytes.getLong(Frame.AT_SOURCE));
        return new Frames(order, named, request.sourceStamp(), destination, destinationStamp);
    }

    public Frame handshake(int type, int depth, int fragments) {
        return start(type, 56)
                .with(bytes -> bytes.putChar(48, (char) depth)
                        .putChar(50, (char) fragments)
                        .putInt(52, 4096));
    }

    public Frame request(int depth, int fragments) {
        return handshake(Frame.CONNREQ, depth, fragments);
    }

    public byte[] rejection(int why, int depth, int fragments) {
        return ByteBuffer.allocate(24)
                .order(order)
                .putInt(Frame.MAGIC)
                .putShort((short) Frame.VERSION)
                .put((byte) why)
                .put((byte) 0)
                .putLong(sourceStamp)
                .putShort((short) depth)
                .putShort((short) fragments)
                .putInt(4096)
                .array();
    }

    public Frame noop() {
        return start(Frame.NOOP, 48);
    }

    public Frame immediate(byte[] payload) {
        Frame frame = withHeader(Frame.IMMEDIATE, 120 + payload.length, MessageType.PUT, payload.length);
        return frame.with(bytes -> bytes.put(Frame.AT_PAYLOAD, payload));
    }

    public Frame putRequest(int length, long cookie) {
        Frame frame = withHeader(Frame.PUT_REQ, 128, MessageType.PUT, length);
        frame.raw().putLong(120, cookie);
        return frame;
    }

    public Frame putAck(long sourceCookie, long sinkCookie, Frame.Descriptor sink) {
        Frame frame = start(Frame.PUT_ACK, 72 + 12 * sink.fragments().size());
        frame.raw().putLong(48, sourceCookie).putLong(56, sinkCookie);
        return describe(frame, 64, sink);
    }

    public Frame getRequest(long cookie, Frame.Descriptor sink) {
        Frame frame =
                withHeader(Frame.GET_REQ, 136 + 12 * sink.fragments().size(), MessageType.GET, (int) sink.length());
        frame.raw().putLong(120, cookie);
        return describe(frame, 128, sink);
    }

    /** An IMMEDIATE or a PUT_REQ with any header; the payload is zeros. */
    public Frame carrying(int type, Header header) {
        Frame frame = start(type, type == Frame.PUT_REQ ? 128 : 120 + header.payloadLength);
        header.encode(frame.raw(), Frame.AT_BODY);
        return frame;
    }

    /** A PUT_NAK, PUT_DONE or GET_DONE. */
    public Frame completion(int type, long cookie, int status) {
        Frame frame = start(type, 60);
        frame.raw().putLong(48, cookie);
        return frame.with(bytes -> bytes.putInt(56, status));
    }

    /** Addressed from this end to the other, with no handle. */
    public Header header(MessageType kind) {
        Header header = new Header();
        header.source = source;
        header.destination = destination;
        header.sourcePid = Node.PID;
        header.destinationPid = Node.PID;
        header.type = kind;
        header.handleNode = Header.NO_HANDLE;
        header.handleObject = Header.NO_HANDLE;
        return header;
    }

    private Frame withHeader(int type, int size, MessageType kind, int length) {
        Header header = header(kind);
        header.portal = PORTAL;
        header.payloadLength = kind == MessageType.PUT ? length : 0;
        header.length = length;
        Frame frame = start(type, size);
        header.encode(frame.raw(), Frame.AT_BODY);
        return frame;
    }

    private static Frame describe(Frame frame, int at, Frame.Descriptor sink) {
        frame.bytes.putInt(at, sink.key()).putInt(at + 4, sink.fragments().size());
        for (int i = 0; i < sink.fragments().size(); i++) {
            Frame.Fragment fragment = sink.fragments().get(i);
            frame.bytes.putInt(at + 8 + 12 * i, fragment.length()).putLong(at + 12 + 12 * i, fragment.address());
        }
        return frame;
    }

    private Frame start(int type, int length) {
        return new Frame(ByteBuffer.allocate(8192)
                .order(order)
                .limit(length)
                .putInt(0, Frame.MAGIC)
                .putShort(Frame.AT_VERSION, (short) Frame.VERSION)
                .put(Frame.AT_TYPE, (byte) type)
                .putInt(Frame.AT_LENGTH, length)
                .putLong(Frame.AT_SOURCE, source.toLong())
                .putLong(Frame.AT_SOURCE_STAMP, sourceStamp)
                .putLong(Frame.AT_DESTINATION, destination.toLong())
                .putLong(Frame.AT_DESTINATION_STAMP, destinationStamp));
    }
}

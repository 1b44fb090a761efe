package io.jlnet.internal.rpc.client;

import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** All that a call exposes under its bulk key: a source, a sink, a large body and room for a large reply. */
final class CallBulk {
    final ExposedBulk source;
    final ExposedBulk sink;
    boolean checksums;
    long key;

    private final Client client;
    private final CallState call;
    private @Nullable ExposedBulk body;
    private @Nullable ByteBuffer bodyBytes;
    /** Of a body that is too large for a message; otherwise 0. */
    private int bodyLength;

    private @Nullable IncomingReply reply;
    /** The source or the sink, if the latest send had only that one and it has not been set since. */
    private @Nullable ExposedBulk sentAlone;

    CallBulk(Client client, CallState call) {
        this.client = client;
        this.call = call;
        this.source = new ExposedBulk(client, call, false);
        this.sink = new ExposedBulk(client, call, true);
    }

    /** A call that is reused for a write and then for a read must not carry the write's buffer along. */
    void set(ExposedBulk which, @Nullable Buffer buffer) {
        if (buffer == null) {
            which.clear();
            return;
        }
        which.set(buffer);
        if (sentAlone != null && sentAlone != which) {
            sentAlone.clear();
        }
        sentAlone = null;
    }

    /** Takes a copy of a body that is too large for a message, and returns false for any other. */
    boolean setBody(ByteBuffer bytes) {
        int length = bytes.remaining();
        boolean large = length > RpcHeader.MAX_BODY;
        keepBody(large && length <= client.settings.maxBodyBytes() ? BodyCopy.copyOf(bytes) : null, large ? length : 0);
        return large;
    }

    private void keepBody(@Nullable ByteBuffer copy, int length) {
        bodyBytes = copy;
        bodyLength = length;
        body = null;
        if (copy != null) {
            body = new ExposedBulk(client, call, false);
            body.set(client.node.buffers().wrap(copy));
        }
    }

    /** Takes over another's settings, except its source and sink. */
    void copyFrom(CallBulk other) {
        checksums = other.checksums;
        keepBody(other.bodyBytes, other.bodyLength);
    }

    /** Returns why the client refuses the body, or null. */
    @Nullable
    String pastLimit() {
        int limit = client.settings.maxBodyBytes();
        return bodyLength > limit ? BodyLimit.pastLimit("request", bodyLength, "client", limit) : null;
    }

    @Nullable
    String newFeature() {
        if (body != null) {
            return "a body of more than 16 KiB";
        }
        return source.isSet() && sink.isSet() ? "a source and a sink in one call" : null;
    }

    /** On the caller's thread, at each send. */
    void check() {
        source.check();
        sink.check();
        sink.pushed.reset();
        sentAlone = source.isSet() == sink.isSet() ? null : source.isSet() ? source : sink;
    }

    /** Returns false if it has aborted the call instead. */
    boolean expose() {
        key = client.nextBulkKey();
        sink.expose(source.isSet() ? BulkArea.SECOND : BulkArea.FIRST);
        if (body != null) {
            body.expose(BulkArea.BODY);
        }
        return source.expose(BulkArea.FIRST);
    }

    void describe(RpcHeader request) {
        request.flags |= (source.isSet() ? RpcHeader.HAS_SOURCE : 0)
                | (sink.isSet() ? RpcHeader.HAS_SINK : 0)
                | (checksums ? RpcHeader.CHECKSUMS : 0);
        request.bulkKey = key;
        source.describe(request);
        request.bulkLength = source.isSet() ? source.length() : sink.length();
        if (source.isSet() && sink.isSet()) {
            request.fields.putLong(RpcHeader.SINK_LENGTH, sink.length());
        }
        if (body != null) {
            request.fields.putLong(RpcHeader.BODY_LENGTH, bodyLength);
        }
    }

    void onOffer(long length) {
        if (reply != null) {
            reply.acceptAgain();
        } else if (length > RpcHeader.MAX_BODY) {
            reply = new IncomingReply(client, call, length);
            reply.start();
        }
    }

    /** Returns the body of a successful reply, or null if a large one has not all arrived. */
    @Nullable
    ByteBuffer replyBody(ByteBuffer inMessage) {
        return reply == null ? inMessage : reply.whole();
    }

    void withdraw() {
        source.withdraw();
        sink.withdraw();
        if (body != null) {
            body.withdraw();
        }
        if (reply != null) {
            reply.room.withdraw();
        }
    }

    /** Returns whether it has any of the caller's memory. */
    boolean isSet() {
        return source.isSet() || sink.isSet();
    }

    boolean isExposed() {
        return source.isExposed()
                || sink.isExposed()
                || (body != null && body.isExposed())
                || (reply != null && reply.room.isExposed());
    }

    void onRelease() {
        if (reply != null) {
            reply.release();
            reply = null;
        }
    }
}

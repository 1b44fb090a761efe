package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.RpcHeader;

/** The source and the sink that a request names. A length is -1 if the caller gave none. */
record CallerBulk(long source, long sink) {
    static CallerBulk of(RpcHeader request) {
        long source = request.has(RpcHeader.HAS_SOURCE) ? request.bulkLength : -1;
        long sink = source < 0 ? request.bulkLength : request.fields.getLong(RpcHeader.SINK_LENGTH, -1);
        return new CallerBulk(source, request.has(RpcHeader.HAS_SINK) ? sink : -1);
    }

    /** Checks a range of the sink or the source, and returns its offset in the call's bulk. */
    long locate(boolean inSink, long offset, long count) {
        String what = inSink ? "sink" : "source";
        long length = inSink ? sink : source;
        if (length < 0) {
            throw new IllegalArgumentException("the caller gave no " + what);
        }
        if (offset < 0 || count > Math.min(length, BulkArea.LENGTH) - offset) {
            throw new IllegalArgumentException(
                    count + " bytes at offset " + offset + " do not fit the caller's " + what + " of " + length);
        }
        return (inSink && source >= 0 ? BulkArea.SECOND : BulkArea.FIRST).start + offset;
    }
}

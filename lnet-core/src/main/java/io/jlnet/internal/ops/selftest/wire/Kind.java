package io.jlnet.internal.ops.selftest.wire;

import org.jspecify.annotations.Nullable;

/** What a test RPC does. A read moves data from the server to the client. */
public enum Kind {
    PING(SrpcService.PING, 0),
    READ(SrpcService.BRW, 1),
    WRITE(SrpcService.BRW, 2);

    public final SrpcService service;
    public final int bulkCode;

    Kind(SrpcService service, int bulkCode) {
        this.service = service;
        this.bulkCode = bulkCode;
    }

    public static @Nullable Kind withBulkCode(int code) {
        return code == READ.bulkCode ? READ : code == WRITE.bulkCode ? WRITE : null;
    }
}

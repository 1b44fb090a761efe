package io.jlnet.internal.selftest.wire;

import org.jspecify.annotations.Nullable;

/** What a test RPC does. A read moves data from the server to the client. */
public enum Kind {
    PING(Service.PING, 0),
    READ(Service.BRW, 1),
    WRITE(Service.BRW, 2);

    public final Service service;
    public final int bulkCode;

    Kind(Service service, int bulkCode) {
        this.service = service;
        this.bulkCode = bulkCode;
    }

    public static @Nullable Kind withBulkCode(int code) {
        return code == READ.bulkCode ? READ : code == WRITE.bulkCode ? WRITE : null;
    }
}

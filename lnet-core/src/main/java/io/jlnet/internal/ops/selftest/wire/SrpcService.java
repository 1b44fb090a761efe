package io.jlnet.internal.ops.selftest.wire;

import org.jspecify.annotations.Nullable;

/** The services of selftest. A request's match bits are the id, and its reply's type is one above its own. */
public enum SrpcService {
    DEBUG(0, 10),
    MAKE_SESSION(1, 0),
    REMOVE_SESSION(2, 2),
    BATCH(3, 4),
    TEST(4, 8),
    STAT(5, 6),
    BRW(11, 12),
    PING(12, 14);

    public static final int TEST_PORTAL = 50;
    public static final int FRAMEWORK_PORTAL = 51;
    /** For all replies and all bulk data. */
    public static final int REPLY_PORTAL = 52;

    private static final SrpcService[] ALL = values();

    public final int id;
    public final int requestType;
    public final int replyType;

    SrpcService(int id, int requestType) {
        this.id = id;
        this.requestType = requestType;
        this.replyType = requestType + 1;
    }

    public static @Nullable SrpcService withId(long id) {
        for (SrpcService service : ALL) {
            if (service.id == id) {
                return service;
            }
        }
        return null;
    }

    public int portal() {
        return this == BRW || this == PING ? TEST_PORTAL : FRAMEWORK_PORTAL;
    }
}

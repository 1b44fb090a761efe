package io.jlnet.internal.ops.selftest.wire;

/** Where the fields of each message are, counted from its start. */
public final class SrpcLayout {
    /** In every request. */
    public static final int REPLY_ID = 24;
    /** In a BRW or TEST request. */
    public static final int BULK_ID = 32;
    /** In every framework request but TEST. */
    public static final int SESSION = 32;
    /** In every reply. */
    public static final int STATUS = 24;
    /** In every framework reply. */
    public static final int REPLY_SESSION = 28;

    public static final int MAKE_FORCE = 48;
    public static final int MAKE_NAME = 52;
    public static final int MAKE_REPLY_TIMEOUT = 44;
    public static final int MAKE_REPLY_NAME = 48;

    public static final int DEBUG_REPLY_TIMEOUT = 44;
    public static final int DEBUG_REPLY_NAME = 52;

    public static final int BATCH_ID = 48;
    public static final int BATCH_OPERATION = 56;
    public static final int BATCH_TEST_INDEX = 60;
    public static final int BATCH_ARGUMENT = 64;
    public static final int BATCH_REPLY_ACTIVE = 44;

    public static final int TEST_SESSION = 40;
    public static final int TEST_BATCH = 56;
    public static final int TEST_SERVICE = 64;
    public static final int TEST_LOOPS = 68;
    public static final int TEST_CONCURRENCY = 72;
    public static final int TEST_IS_CLIENT = 76;
    public static final int TEST_STOP_ON_ERROR = 77;
    public static final int TEST_DESTINATIONS = 78;
    public static final int TEST_BULK_OPERATION = 82;
    public static final int TEST_BULK_CHECK = 84;
    /** In pages, in a session without {@link SrpcMessage#BYTE_LENGTHS}. */
    public static final int TEST_BULK_LENGTH = 86;

    public static final int TEST_BULK_OFFSET = 90;
    /** In a session without {@link SrpcMessage#BYTE_LENGTHS}, where the operation takes four bytes. */
    public static final int TEST_OLD_BULK_CHECK = 90;

    public static final int PING_MAGIC = 32;
    public static final int PING_SEQUENCE = 36;
    public static final int PING_REPLY_MAGIC = 28;
    public static final int PING_REPLY_SEQUENCE = 32;

    public static final int BRW_OPERATION = 40;
    public static final int BRW_LENGTH = 44;
    public static final int BRW_CHECK = 48;

    public static final int STAT_RUNNING_MILLIS = 44;
    public static final int STAT_ACTIVE_BATCHES = 48;
    public static final int STAT_ZOMBIE_SESSIONS = 52;
    public static final int STAT_BRW_ERRORS = 56;
    public static final int STAT_PING_ERRORS = 60;
    public static final int STAT_ERRORS = 64;
    public static final int STAT_RPCS_SENT = 68;
    public static final int STAT_RPCS_RECEIVED = 72;
    public static final int STAT_RPCS_DROPPED = 76;
    public static final int STAT_RPCS_EXPIRED = 80;
    public static final int STAT_BULK_GET = 84;
    public static final int STAT_BULK_PUT = 92;
    public static final int STAT_LNET_ACTIVE = 100;
    public static final int STAT_LNET_MAX_ACTIVE = 104;
    public static final int STAT_LNET_ERRORS = 108;
    public static final int STAT_LNET_SENT = 112;
    public static final int STAT_LNET_RECEIVED = 116;
    public static final int STAT_LNET_DROPPED = 124;
    public static final int STAT_LNET_SENT_BYTES = 128;
    public static final int STAT_LNET_RECEIVED_BYTES = 136;

    private SrpcLayout() {}
}

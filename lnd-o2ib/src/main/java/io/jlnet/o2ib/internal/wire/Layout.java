package io.jlnet.o2ib.internal.wire;

/** The field offsets of an o2iblnd message, and the protocol's limits. */
public final class Layout {
    public static final int MAGIC = 0x0be91b91;
    public static final int VERSION = 0x12;
    public static final int MAX_MESSAGE = 4096;
    public static final int MAX_IMMEDIATE = MAX_MESSAGE - IbType.IMMEDIATE.size;
    /** Enough for an unaligned 1 MiB of 4 KiB pages. */
    public static final int MAX_FRAGMENTS = 257;
    /** The kernel's minimum queue depth. Far below it, its credit high-water mark causes endless NOOPs. */
    public static final int MIN_DEPTH = 8;

    static final int AT_VERSION = 4;
    static final int AT_TYPE = 6;
    static final int AT_CREDITS = 7;
    static final int AT_SIZE = 8;
    static final int AT_CHECKSUM = 12;
    static final int AT_SOURCE = 16;
    static final int AT_SOURCE_STAMP = 24;
    static final int AT_DESTINATION = 32;
    static final int AT_DESTINATION_STAMP = 40;
    static final int AT_BODY = 48;

    static final int AT_QUEUE_DEPTH = 48;
    static final int AT_MAX_FRAGMENTS = 50;
    static final int AT_MAX_MESSAGE = 52;
    static final int AT_PAYLOAD = 120;
    static final int AT_REQUEST_COOKIE = 120;
    static final int AT_ANSWERED_COOKIE = 48;
    static final int AT_STATUS = 56;
    static final int AT_SINK_COOKIE = 56;

    /** A descriptor's key and fragment count are the last 8 bytes of its message's fixed part. */
    static final int KEY_FROM_END = 8;

    static final int COUNT_FROM_END = 4;
    static final int FRAGMENT_SIZE = 12;
    static final int FRAGMENT_ADDRESS = 4;

    private Layout() {}
}

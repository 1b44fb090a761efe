package io.jlnet.internal.rpc.wire;

/** The parts of a call's bulk offsets. Each has room for all the windows of one buffer. */
public enum BulkArea {
    /** The source, or the sink of a call that has no source. */
    FIRST(0),
    /** The sink of a call that has a source too. */
    SECOND(1),
    BODY(2),
    REPLY(3);

    /** The low bits of a bulk key, which are 0. */
    public static final int KEY_BITS = RpcHeader.WINDOW_BITS + 2;

    public static final long LENGTH = RpcHeader.WINDOW << RpcHeader.WINDOW_BITS;

    public final long start;

    BulkArea(int number) {
        this.start = number * (RpcHeader.WINDOW << RpcHeader.WINDOW_BITS);
    }
}

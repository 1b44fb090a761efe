package io.jlnet.internal.ops.selftest.wire;

/** The statuses of a reply: positive Linux errnos. */
public final class SrpcStatus {
    public static final int OK = 0;
    public static final int ENOENT = 2;
    public static final int ESRCH = 3;
    public static final int ENOMEM = 12;
    public static final int EBUSY = 16;
    public static final int EINVAL = 22;
    public static final int EPROTO = 71;
    public static final int EBADMSG = 74;

    private SrpcStatus() {}
}

package io.jlnet.internal.rpc.wire;

/** The limit that a client or a service sets on bodies. */
public final class BodyLimit {
    public static final int DEFAULT = 64 << 20;
    public static final int HIGHEST = 1 << 30;

    private BodyLimit() {}

    public static int checked(int bytes) {
        if (bytes < RpcHeader.MAX_BODY || bytes > HIGHEST) {
            throw new IllegalArgumentException("the limit on bodies must be from 16 KiB to 1 GiB, not " + bytes);
        }
        return bytes;
    }
}

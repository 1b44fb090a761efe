package io.jlnet.internal.protocol.policy;

/** The bits of lnetctl's {@code peer state} that jlnet supports. */
public record PeerState(boolean multiRail, boolean configured, boolean discovered, boolean locked) {
    private static final int MULTI_RAIL = 1;
    private static final int CONFIGURED = 1 << 3;

    /** The kernel's "discovered" and "NIDs up to date". */
    private static final int DISCOVERED = 1 << 4 | 1 << 8;

    /** The kernel's "force ping" and "force push". */
    private static final int REDISCOVER = 1 << 13 | 1 << 14;

    private static final int LOCKED = 1 << 20;

    public static PeerState of(int bits) {
        return new PeerState(
                (bits & MULTI_RAIL) != 0,
                (bits & CONFIGURED) != 0,
                (bits & (DISCOVERED | REDISCOVER)) == DISCOVERED,
                (bits & LOCKED) != 0);
    }

    /** Returns the bits that mean nothing here. */
    public static int ignoredOf(int bits) {
        return bits & ~(MULTI_RAIL | CONFIGURED | DISCOVERED | REDISCOVER | LOCKED);
    }

    public int bits() {
        return (multiRail ? MULTI_RAIL : 0)
                | (configured ? CONFIGURED : 0)
                | (discovered ? DISCOVERED : 0)
                | (locked ? LOCKED : 0);
    }
}

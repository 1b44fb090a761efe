package io.jlnet.internal.access;

/** The limit that a client or a service sets on bodies. */
public final class BodyLimit {
    public static final int DEFAULT = 64 << 20;

    private static final int LOWEST = 16 << 10;
    private static final int HIGHEST = 1 << 30;

    private BodyLimit() {}

    public static int checked(int bytes) {
        if (bytes < LOWEST || bytes > HIGHEST) {
            throw new IllegalArgumentException("the limit on bodies must be from 16 KiB to 1 GiB, not " + bytes);
        }
        return bytes;
    }

    public static String pastLimit(String what, long length, String side, long limit) {
        return "the " + what + " has " + length + " bytes, and the " + side + " takes at most " + limit
                + "; see withMaxBodyBytes";
    }

    public static String pastBudget(String what, long length, String side, long budget) {
        return "the " + what + " has " + length + " bytes, and the " + side + " has memory for " + budget
                + ": a quarter of its heap, or NodeBuilder.poolBytes if that is less";
    }
}

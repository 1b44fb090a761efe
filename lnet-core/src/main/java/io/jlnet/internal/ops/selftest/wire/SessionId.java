package io.jlnet.internal.ops.selftest.wire;

/** A session: the 64-bit NID of its console, and a stamp. */
public record SessionId(long console, long stamp) {
    public static final SessionId NONE = new SessionId(-1, -1);

    public boolean isValid() {
        return console != NONE.console;
    }
}

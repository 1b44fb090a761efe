package io.jlnet.socket.internal.wire;

import org.jspecify.annotations.Nullable;

/** What a connection is for, as one side sees it. The order is that of the codes. */
public enum ConnectionType {
    ANY(0, 'A'),
    CONTROL(1, 'C'),
    BULK_IN(2, 'I'),
    BULK_OUT(3, 'O');

    public final int code;
    /** As lctl prints it. */
    public final char letter;

    ConnectionType(int code, char letter) {
        this.code = code;
        this.letter = letter;
    }

    public static @Nullable ConnectionType of(int code) {
        ConnectionType[] all = values();
        return code >= 0 && code < all.length ? all[code] : null;
    }

    /** Returns the same connection's type as the other side sees it. */
    public ConnectionType inverse() {
        return switch (this) {
            case ANY, CONTROL -> this;
            case BULK_IN -> BULK_OUT;
            case BULK_OUT -> BULK_IN;
        };
    }
}

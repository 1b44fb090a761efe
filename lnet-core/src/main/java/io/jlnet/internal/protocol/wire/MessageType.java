package io.jlnet.internal.protocol.wire;

import org.jspecify.annotations.Nullable;

/** LNet's four messages, in the order of their codes. */
public enum MessageType {
    ACK(0),
    PUT(1),
    GET(2),
    REPLY(3);

    private static final MessageType[] BY_CODE = values();

    public final int code;

    MessageType(int code) {
        this.code = code;
    }

    static @Nullable MessageType of(int code) {
        return code >= 0 && code < BY_CODE.length ? BY_CODE[code] : null;
    }
}

package io.jlnet.o2ib.internal.wire;

import org.jspecify.annotations.Nullable;

/** The messages of o2iblnd, with the size of each one's fixed part. */
public enum IbType {
    CONNREQ(0xc0, 56),
    CONNACK(0xc1, 56),
    NOOP(0xd0, 48),
    IMMEDIATE(0xd1, 120),
    PUT_REQ(0xd2, 128),
    PUT_NAK(0xd3, 60),
    PUT_ACK(0xd4, 72),
    PUT_DONE(0xd5, 60),
    GET_REQ(0xd6, 136),
    GET_DONE(0xd7, 60);

    private static final @Nullable IbType[] BY_CODE = new IbType[256];

    static {
        for (IbType type : values()) {
            BY_CODE[type.code] = type;
        }
    }

    public final int code;
    public final int size;

    IbType(int code, int size) {
        this.code = code;
        this.size = size;
    }

    static @Nullable IbType of(byte code) {
        return BY_CODE[Byte.toUnsignedInt(code)];
    }

    boolean hasDescriptor() {
        return this == PUT_ACK || this == GET_REQ;
    }
}

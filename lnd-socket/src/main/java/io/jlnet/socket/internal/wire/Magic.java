package io.jlnet.socket.internal.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The first word of each part of a handshake, which also shows the sender's byte order. */
public enum Magic {
    REQUEST(0xacce7100),
    HELLO(0x45726963),
    VERSION_1_HELLO(0xeebc0ded);

    /** A magic and the version that follows it. */
    public static final int PREFIX_SIZE = 8;

    final int value;

    Magic(int value) {
        this.value = value;
    }

    /** Returns the magic that a buffer starts with, if any, and gives the buffer the sender's byte order. */
    public static @Nullable Magic detect(ByteBuffer bytes) {
        for (Magic magic : values()) {
            if (bytes.order(ByteOrder.BIG_ENDIAN).getInt(0) == magic.value
                    || bytes.order(ByteOrder.LITTLE_ENDIAN).getInt(0) == magic.value) {
                return magic;
            }
        }
        return null;
    }

    public static int version(ByteBuffer bytes) {
        return bytes.getInt(4);
    }
}

package io.jlnet.internal.ops.selftest.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One request or reply, reusable. Ours are little-endian; a peer's is read in the order that its magic shows. */
public final class SrpcMessage {
    public static final int SIZE = 160;
    /** The only feature: bulk lengths are in bytes, not pages. */
    public static final int BYTE_LENGTHS = 1;

    public static final int PING_MAGIC = 0xbabeface;

    private static final int MAGIC = 0xeeb0f00d;
    private static final int VERSION = 1;
    private static final int VERSION_AT = 4;
    private static final int TYPE_AT = 8;
    private static final int FEATURES_AT = 20;
    private static final int NAME_SIZE = 32;

    public final ByteBuffer bytes = ByteBuffer.allocate(SIZE);

    /** Starts a message of ours, with a body of zeros. */
    public ByteBuffer begin(int type, int features) {
        Arrays.fill(bytes.array(), (byte) 0);
        return bytes.order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, MAGIC)
                .putInt(VERSION_AT, VERSION)
                .putInt(TYPE_AT, type)
                .putInt(FEATURES_AT, features);
    }

    /** Takes on the byte order of a message that has arrived, and returns whether it is one of this type. */
    public boolean recognize(int type) {
        if (bytes.order(ByteOrder.LITTLE_ENDIAN).getInt(0) != MAGIC) {
            bytes.order(ByteOrder.BIG_ENDIAN);
        }
        return bytes.getInt(0) == MAGIC && bytes.getInt(TYPE_AT) == type;
    }

    public boolean hasKnownVersion() {
        return bytes.getInt(VERSION_AT) == VERSION;
    }

    public int features() {
        return bytes.getInt(FEATURES_AT);
    }

    public boolean hasKnownFeatures() {
        return (features() & ~BYTE_LENGTHS) == 0;
    }

    public void setFeatures(int features) {
        bytes.putInt(FEATURES_AT, features);
    }

    public int status() {
        return bytes.getInt(SrpcLayout.STATUS);
    }

    public SessionId session(int at) {
        return new SessionId(bytes.getLong(at), bytes.getLong(at + Long.BYTES));
    }

    public void setSession(int at, SessionId id) {
        bytes.putLong(at, id.console()).putLong(at + Long.BYTES, id.stamp());
    }

    /** Returns a name with one character for each byte. */
    public String name(int at) {
        int length = 0;
        while (length < NAME_SIZE - 1 && bytes.get(at + length) != 0) {
            length++;
        }
        return new String(bytes.array(), at, length, StandardCharsets.ISO_8859_1);
    }

    public void setName(int at, String name) {
        bytes.put(at, name.getBytes(StandardCharsets.ISO_8859_1), 0, Math.min(name.length(), NAME_SIZE - 1));
    }
}

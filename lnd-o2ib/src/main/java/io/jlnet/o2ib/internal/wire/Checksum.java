package io.jlnet.o2ib.internal.wire;

import java.nio.ByteBuffer;

/** The optional checksum of a message. jlnet sends none, but checks any that it gets. */
public final class Checksum {
    /** Some kernels sum the wrong bytes, so the check can be turned off. */
    private static final boolean IGNORED = Boolean.getBoolean("jlnet.o2ib.ignoreChecksums");

    private Checksum() {}

    /** Kernels differ in whether they add each byte as signed. */
    public static int of(ByteBuffer bytes, int at, int size, boolean signed) {
        int sum = 0;
        for (int i = 0; i < size; i++) {
            byte next = i >= Layout.AT_CHECKSUM && i < Layout.AT_SOURCE ? 0 : bytes.get(at + i);
            sum = Integer.rotateLeft(sum, 1) + (signed ? next : Byte.toUnsignedInt(next));
        }
        return sum == 0 ? 1 : sum;
    }

    static boolean holds(ByteBuffer bytes, int at, int size) {
        int sent = bytes.getInt(at + Layout.AT_CHECKSUM);
        return sent == 0 || IGNORED || sent == of(bytes, at, size, true) || sent == of(bytes, at, size, false);
    }
}

package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Buffer;
import java.util.Arrays;
import java.util.Random;

/** Test data, and its comparison byte for byte. */
public final class Bytes {
    /** Made once, since emulated guests are slow at it. Its length is odd, so no two seeds agree page by page. */
    private static final byte[] NOISE = new byte[65521];

    static {
        new Random(1).nextBytes(NOISE);
    }

    private Bytes() {}

    public static byte[] pattern(int length, int seed) {
        byte[] bytes = new byte[length];
        for (int at = 0, from = Math.floorMod(seed * 7919, NOISE.length); at < length; from = 0) {
            int count = Math.min(length - at, NOISE.length - from);
            System.arraycopy(NOISE, from, bytes, at, count);
            at += count;
        }
        return bytes;
    }

    public static byte[] of(Buffer buffer) {
        byte[] bytes = new byte[(int) buffer.length()];
        buffer.bytes().get(bytes);
        return bytes;
    }

    public static void assertHolds(Buffer buffer, byte[] expected) {
        assertThat(Arrays.mismatch(of(buffer), expected))
                .as("the first wrong byte")
                .isEqualTo(-1);
    }
}

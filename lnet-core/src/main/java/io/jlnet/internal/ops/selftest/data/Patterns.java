package io.jlnet.internal.ops.selftest.data;

import io.jlnet.internal.ops.selftest.wire.Check;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes and verifies the words of checked transfers. The buffers that it is given are little-endian. */
final class Patterns {
    private static final long MAGIC = 0xeeb0eeb1eeb2eeb3L;
    private static final long POISON = 0xbeefbeefbeefbeefL;
    /** Small enough to stay in the first-level cache. */
    private static final int RUN = 8192;

    private final ByteBuffer littleEndian = runOf(MAGIC);
    private final ByteBuffer bigEndian = runOf(Long.reverseBytes(MAGIC));
    private final ByteBuffer poison = runOf(POISON);

    private static ByteBuffer runOf(long word) {
        ByteBuffer run = ByteBuffer.allocate(RUN).order(ByteOrder.LITTLE_ENDIAN);
        while (run.hasRemaining()) {
            run.putLong(word);
        }
        return run.clear();
    }

    /** Fills every word, which satisfies any receiver's check. */
    void fill(ByteBuffer bytes) {
        repeat(littleEndian, bytes, bytes.capacity());
    }

    /** Overwrites the words that will be verified, so that a transfer that never arrived is detected. */
    void poison(ByteBuffer bytes, int length, Check check) {
        if (check == Check.FULL) {
            repeat(poison, bytes, length);
        } else {
            bytes.putLong(0, POISON).putLong(length - Long.BYTES, POISON);
        }
    }

    private static void repeat(ByteBuffer run, ByteBuffer bytes, int length) {
        for (int at = 0; at < length; at += RUN) {
            bytes.put(at, run, 0, Math.min(RUN, length - at));
        }
    }

    /** Returns the offset of the first wrong word, or -1. */
    int firstWrong(ByteBuffer bytes, int length, Check check, ByteOrder sender) {
        ByteBuffer expected = sender == ByteOrder.LITTLE_ENDIAN ? littleEndian : bigEndian;
        if (check == Check.SIMPLE) {
            // Which other words a kernel fills depends on its page size, which the protocol does not tell.
            long word = expected.getLong(0);
            int last = length - Long.BYTES;
            return bytes.getLong(0) != word ? 0 : bytes.getLong(last) != word ? last : -1;
        }
        int wrong = -1;
        for (int at = 0; at < length && wrong < 0; at += RUN) {
            int count = Math.min(RUN, length - at);
            int differs = bytes.limit(at + count).position(at).mismatch(expected.limit(count));
            wrong = differs < 0 ? -1 : (at + differs) & -Long.BYTES;
        }
        bytes.clear();
        expected.clear();
        return wrong;
    }
}

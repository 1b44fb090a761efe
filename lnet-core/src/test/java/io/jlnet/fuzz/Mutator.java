package io.jlnet.fuzz;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Damages valid inputs in the ways that trouble parsers. */
final class Mutator {
    private static final long[] EDGES = {
        0,
        1,
        -1,
        2,
        0x7f,
        0x80,
        0xff,
        0x100,
        257,
        4096,
        0xffff,
        1 << 20,
        (1 << 20) + 1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final String MARKS = " \n\t:-[]{}*&\"'\\#@,;()=/.0x9";

    private final Random random;
    private final List<byte[]> seeds;

    Mutator(long seed, List<byte[]> seeds) {
        this.random = new Random(seed);
        this.seeds = seeds;
    }

    byte[] next() {
        if (random.nextInt(16) == 0) {
            return noise(random.nextInt(200));
        }
        byte[] bytes = anySeed();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            bytes = mutate(bytes);
        }
        return bytes;
    }

    private byte[] mutate(byte[] bytes) {
        int at = random.nextInt(bytes.length + 1);
        int span = 1 + random.nextInt(8);
        return switch (random.nextInt(9)) {
            case 0 -> replace(bytes, at, 1, noise(1));
            case 1 -> replace(bytes, at, span, noise(span));
            case 2 -> replace(bytes, at, span, new byte[0]);
            case 3 -> Arrays.copyOf(bytes, at);
            case 4 ->
                replace(bytes, at, random.nextInt(2), new byte[] {(byte) MARKS.charAt(random.nextInt(MARKS.length()))});
            case 5 -> replace(bytes, at, 0, repeated(Arrays.copyOfRange(bytes, at, at + span)));
            case 6 -> {
                byte[] other = anySeed();
                yield replace(
                        bytes, at, bytes.length, Arrays.copyOfRange(other, random.nextInt(other.length), other.length));
            }
            default -> {
                int width = 1 << random.nextInt(4);
                ByteBuffer edge = ByteBuffer.allocate(Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(EDGES[random.nextInt(EDGES.length)]);
                yield replace(bytes, at, width, Arrays.copyOf(edge.array(), width));
            }
        };
    }

    private byte[] repeated(byte[] part) {
        return Inputs.join(Collections.nCopies(1 << random.nextInt(9), part).toArray(byte[][]::new));
    }

    private static byte[] replace(byte[] bytes, int at, int length, byte[] by) {
        int end = Math.min(bytes.length, at + length);
        return Inputs.join(Arrays.copyOf(bytes, at), by, Arrays.copyOfRange(bytes, end, bytes.length));
    }

    private byte[] anySeed() {
        return seeds.get(random.nextInt(seeds.size()));
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}

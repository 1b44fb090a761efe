package io.jlnet.test.sim;

import java.util.List;
import java.util.SplittableRandom;

/** The one source of chance. */
final class SeededRandom {
    private final SplittableRandom random;

    SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    long nextSeed() {
        return random.nextLong();
    }

    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** Makes each order of magnitude as likely as any other. */
    long spread(long least, long most) {
        int doublings = Long.numberOfLeadingZeros(least) - Long.numberOfLeadingZeros(most);
        long floor = least << random.nextInt(Math.max(1, doublings));
        return Math.min(most, floor + random.nextLong(2 * floor));
    }

    <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    int pick(int... from) {
        return from[random.nextInt(from.length)];
    }
}

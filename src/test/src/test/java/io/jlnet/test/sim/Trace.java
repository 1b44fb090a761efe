package io.jlnet.test.sim;

import java.io.PrintStream;
import java.util.Locale;

/** What happens in a run: always as a hash, and as text if that is wanted. */
final class Trace {
    private final Clock clock;
    private final PrintStream text;
    private long hash;

    /** The stream may be null. */
    Trace(Clock clock, PrintStream text) {
        this.clock = clock;
        this.text = text;
    }

    void mix(long value) {
        hash = (Long.rotateLeft(hash, 23) ^ value) * 0x9e3779b97f4a7c15L + clock.now();
    }

    void note(String line) {
        mix(line.hashCode());
        show(line);
    }

    /** Leaves the hash alone. */
    void show(String line) {
        if (text != null) {
            text.printf(Locale.ROOT, "%11.6f %s%n", clock.now() / 1e9, line);
        }
    }

    boolean isShown() {
        return text != null;
    }

    long hash() {
        return hash;
    }
}

package io.jlnet.internal.protocol.status;

import java.util.Arrays;

/** Failures counted by kind. Mutable on the loop; others get copies. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this object.
public final class Failures {
    private static final int KINDS = Failure.values().length;

    private final long[] counts = new long[KINDS];

    public void count(Failure kind) {
        counts[kind.ordinal()]++;
    }

    void add(Failures other) {
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
    }

    public long of(Failure kind) {
        return counts[kind.ordinal()];
    }
}

package io.jlnet.internal.protocol.policy;

import java.util.Comparator;

/** The preference for a pair of interfaces, health aside. Lower comes first, and pairs of equal rank share traffic. */
public record Rank(int net, int source, int destination, boolean paired, boolean rdma) implements Comparable<Rank> {
    private static final Comparator<Rank> BY_RULES = Comparator.comparing(Rank::net, Integer::compareUnsigned)
            .thenComparing(Rank::source, Integer::compareUnsigned)
            .thenComparing(Rank::destination, Integer::compareUnsigned)
            .thenComparing(rank -> !rank.paired);

    private static final Comparator<Rank> ORDER = BY_RULES.thenComparing(rank -> !rank.rdma);

    public boolean beatsByRule(Rank other) {
        return BY_RULES.compare(this, other) < 0;
    }

    @Override
    public int compareTo(Rank other) {
        return ORDER.compare(this, other);
    }
}

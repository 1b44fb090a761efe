package io.jlnet.internal.protocol.policy;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user-defined selection policy, in one of four forms: a priority for a source, a priority for a destination, the
 * sources that a destination prefers, or the gateways that it prefers.
 *
 * @param priority 0 is the first, and {@link #UNSET} comes after all others
 */
public record Rule(
        @Nullable Scope source,
        @Nullable Scope destination,
        @Nullable Scope gateway,
        int priority) {
    public static final int UNSET = -1;

    public Rule {
        long scopes =
                Stream.of(source, destination, gateway).filter(Objects::nonNull).count();
        boolean ranks = scopes == 1 && gateway == null && priority >= 0;
        boolean pairs = scopes == 2 && destination != null && priority == UNSET;
        if (!ranks && !pairs) {
            throw new IllegalArgumentException(
                    "a rule has src or dst with a priority of 0 or more, or else dst with src or with rte");
        }
    }

    /** Returns the total length of its scopes as text. */
    public int characters() {
        return lengthOf(source) + lengthOf(destination) + lengthOf(gateway);
    }

    private static int lengthOf(@Nullable Scope scope) {
        return scope == null ? 0 : scope.toString().length();
    }

    boolean namesTheSameAs(Rule other) {
        return Objects.equals(source, other.source)
                && Objects.equals(destination, other.destination)
                && Objects.equals(gateway, other.gateway);
    }
}

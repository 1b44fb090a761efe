package io.jlnet.internal.ops.config;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys and options that decide where a node listens, and for whom. A slip in one is never passed over. */
public final class ListeningWords {
    private static final List<String> OF_NETS = List.of(
            "networks", "ip2nets", "ipif_name", "net type", "local ni(s)", "interfaces", "net-spec", "ip-range");

    private static final List<String> DISTINCTIVE = Stream.concat(
                    Stream.of(StartOption.values()).map(StartOption::key), OF_NETS.stream())
            .toList();

    /** Routes, peers and other modules use these too. */
    private static final List<String> SHARED = List.of("net", "nid", "service");

    private static final Set<String> PARTS =
            Set.of("accept", "allow", "allowed", "allowlist", "whitelist", "deny", "denied", "listen", "port", "ports");

    private ListeningWords() {}

    /** Returns whether a word in lower case is one of them wherever it stands. */
    public static boolean has(String word) {
        return DISTINCTIVE.contains(word);
    }

    static boolean namesNets(String word) {
        return OF_NETS.contains(word) || word.equals("net") || word.equals("nid");
    }

    /** Returns the one that an unknown word is at least as close to as to any that is known in its place. */
    static @Nullable String meantBy(String word, Collection<String> known) {
        String nearest = Spelling.nearest(
                word,
                Stream.of(DISTINCTIVE, SHARED, known)
                        .flatMap(Collection::stream)
                        .toList());
        if (nearest == null) {
            return Stream.of(word.split("[-_ ]")).anyMatch(PARTS::contains) ? word : null;
        }
        return has(nearest) || SHARED.contains(nearest) ? nearest : null;
    }
}

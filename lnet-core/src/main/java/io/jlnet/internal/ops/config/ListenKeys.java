package io.jlnet.internal.ops.config;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys and options that decide where a node listens, and for whom. A typo in one is always an error. */
public final class ListenKeys {
    private static final List<String> OF_NETS = List.of(
            "networks", "ip2nets", "ipif_name", "net type", "local ni(s)", "interfaces", "net-spec", "ip-range");

    private static final List<String> DISTINCTIVE = Stream.concat(
                    Stream.of(StartOption.values())
                            .filter(option -> option != StartOption.PORT)
                            .map(StartOption::key),
                    OF_NETS.stream())
            .toList();

    /** Routes, peers and other modules use these too. */
    private static final List<String> SHARED = List.of("net", "nid", "service");

    private static final Set<String> PARTS =
            Set.of("accept", "allow", "allowed", "allowlist", "whitelist", "deny", "denied", "listen", "port", "ports");

    private ListenKeys() {}

    /** Returns whether a word in lower case is such a key in any section. */
    public static boolean has(String word) {
        return DISTINCTIVE.contains(word);
    }

    static boolean namesNets(String word) {
        return OF_NETS.contains(word) || word.equals("net") || word.equals("nid");
    }

    /** Returns the key that an unknown word may be a typo of, or null if a key of its own section is closer. */
    static @Nullable String nearestKey(String word, Collection<String> known) {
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

package io.jlnet.internal.host.checks;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The facts read from a host, as strings under path-like keys, which docs/doctor.md lists. A snapshot may come from a
 * file, so a missing or malformed fact counts as unknown and is never an error.
 */
public final class Snapshot {
    private final NavigableMap<String, String> facts;
    private final Map<String, Object> derived = new ConcurrentHashMap<>();

    public Snapshot(Map<String, String> facts) {
        this.facts = Collections.unmodifiableNavigableMap(new TreeMap<>(facts));
    }

    public Map<String, String> facts() {
        return facts;
    }

    /** Returns this with more facts, which replace those of the same key. */
    public Snapshot with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(facts);
        all.putAll(more);
        return new Snapshot(all);
    }

    /** Caches a value derived from the whole host, which the checks may need for each of thousands of interfaces. */
    @SuppressWarnings("unchecked")
    public <T> T cached(String key, Supplier<T> compute) {
        Object value = derived.get(key);
        if (value == null) {
            value = compute.get();
            derived.put(key, value);
        }
        return (T) value;
    }

    public boolean has(String key) {
        return facts.containsKey(key);
    }

    /** Returns an empty text for what is unknown. */
    public String text(String key) {
        return facts.getOrDefault(key, "");
    }

    /** Reads decimal, or hexadecimal after {@code 0x}. */
    public long number(String key, long otherwise) {
        String text = text(key);
        if (text.matches("0x[0-9a-f]{1,15}")) {
            return Long.parseLong(text.substring(2), 16);
        }
        return text.matches("-?[0-9]{1,18}") ? Long.parseLong(text) : otherwise;
    }

    List<String> words(String key) {
        return text(key).isBlank() ? List.of() : List.of(text(key).strip().split("\\s+"));
    }

    /** Returns the names directly under a key, as of a folder. */
    public List<String> names(String folder) {
        // '0' is the character after '/'.
        return cached(
                folder + "/",
                () -> facts.subMap(folder + "/", folder + "0").keySet().stream()
                        .map(key -> key.substring(folder.length() + 1).split("/", 2)[0])
                        .distinct()
                        .toList());
    }
}

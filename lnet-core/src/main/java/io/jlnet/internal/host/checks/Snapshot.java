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
 * What was read from a host, as texts under keys like paths; docs/doctor.md lists them. A fact that is missing or makes
 * no sense is unknown, and never an error: a snapshot may come from a file.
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

    /** Remembers an answer about the whole host, which the checks of each of thousands of interfaces may ask for. */
    @SuppressWarnings("unchecked")
    public <T> T cached(String question, Supplier<T> work) {
        Object answer = derived.get(question);
        if (answer == null) {
            answer = work.get();
            derived.put(question, answer);
        }
        return (T) answer;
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

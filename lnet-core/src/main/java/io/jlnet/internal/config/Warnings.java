package io.jlnet.internal.config;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a file says that is not wrong enough to refuse it. Each is told once, and their number is bounded. */
public final class Warnings {
    private static final int MOST = 100;

    private final Set<String> told = new LinkedHashSet<>();
    /** By file, and then by key. */
    private final Map<String, Map<String, Integer>> withoutEffect = new LinkedHashMap<>();

    private boolean overflowed;
    private Place.@Nullable Flaw firstUnknown;

    /** What may warn. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Warnings warnings) throws LnetException;
    }

    /** Does work for an application, to which a bad file is a checked failure. It hears the warnings in any case. */
    public static <T> T tell(Consumer<String> listener, Work<T> work) throws LnetException {
        Warnings warnings = new Warnings();
        try {
            return work.run(warnings);
        } catch (Place.Flaw e) {
            throw new LnetException(Reason.BAD_ARGUMENT, String.valueOf(e.getMessage()), e);
        } finally {
            warnings.all().forEach(listener);
        }
    }

    public void add(Place place, String message) {
        if (told.size() < MOST) {
            told.add(place.say(message));
        } else {
            overflowed = true;
        }
    }

    public void noEffect(Value value) {
        withoutEffect
                .computeIfAbsent(value.place().file(), file -> new LinkedHashMap<>())
                .merge(value.key(), value.place().line(), Math::min);
    }

    /** Takes what was not understood, such as {@code key}, and the words that would have been. */
    public void unknown(Place place, String what, String word, Collection<String> known) {
        StartOption.refuseMisspelt(place, word, known);
        String nearest = told.size() < MOST ? Spelling.nearest(word, known) : null;
        String unknown = "unknown " + what + " '" + word + "'";
        add(place, unknown + " is ignored" + (nearest == null ? "" : "; did you mean '" + nearest + "'?"));
        if (firstUnknown == null) {
            firstUnknown = place.flaw(unknown + "; 'apply' would delete or reset what was meant, so nothing is"
                    + " changed. Mend it, or let 'convert' leave it out");
        }
    }

    /** Returns if all that was read was understood, as it must be where leaving something out deletes it. */
    public void requireAllKnown() {
        if (firstUnknown != null) {
            throw firstUnknown;
        }
    }

    public List<String> all() {
        List<String> all = new ArrayList<>(told);
        if (overflowed) {
            all.add("there are more warnings than these " + MOST);
        }
        withoutEffect.forEach((file, lines) -> all.add(lines.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(key -> key.getKey() + " (line " + key.getValue() + ")")
                .collect(Collectors.joining(", ", file + ": accepted, but with no effect in jlnet: ", ""))));
        return all;
    }
}

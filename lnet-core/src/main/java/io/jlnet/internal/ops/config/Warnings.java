package io.jlnet.internal.ops.config;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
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
    private static final int MOST_UNKNOWN = 1024;

    /** The unknown words that have been compared with the known ones, which takes time. */
    private final Set<String> judged = new HashSet<>();

    private final Set<String> told = new LinkedHashSet<>();
    /** By file, and then by key. */
    private final Map<String, Map<String, Integer>> withoutEffect = new LinkedHashMap<>();

    private boolean overflowed;
    private boolean netsCount = true;
    private FileLocation.@Nullable Flaw firstUnknown;

    /** What may warn. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Warnings warnings) throws LnetException;
    }

    /** Does work for an application, to which a bad file is a checked failure. It hears the warnings in any case. */
    public static <T> T collect(Consumer<String> listener, Work<T> work) throws LnetException {
        Warnings warnings = new Warnings();
        try {
            return work.run(warnings);
        } catch (FileLocation.Flaw e) {
            throw new LnetException(Reason.BAD_ARGUMENT, String.valueOf(e.getMessage()), e);
        } finally {
            warnings.all().forEach(listener);
        }
    }

    public void add(FileLocation place, String message) {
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

    /**
     * Takes what was not understood, such as {@code key}, and the words that would have been. Throws if the node could
     * listen elsewhere without it.
     */
    public void unknown(FileLocation place, String what, String word, Collection<String> known) {
        String unknown = "unknown " + what + " '" + word + "'";
        if (judged.add(word + " " + known.hashCode())) {
            if (judged.size() > MOST_UNKNOWN) {
                throw place.flaw("more than the limit of " + MOST_UNKNOWN + " unknown words");
            }
            String meant = ListeningWords.meantBy(word, known);
            if (meant != null && matters(meant)) {
                throw listensElsewhere(place, unknown + (meant.equals(word) ? " here" : question(meant)));
            }
        }
        add(place, unknown + " is ignored" + question(told.size() < MOST ? Spelling.nearest(word, known) : null));
        unclear(place, unknown);
    }

    /** For module options of which the nets are not taken, so that a slip in those does no harm. */
    public void netsDoNotCount() {
        netsCount = false;
    }

    /** Returns whether one of the {@link ListeningWords} has an effect in what is being read. */
    public boolean matters(String word) {
        return netsCount || !ListeningWords.namesNets(word);
    }

    private static String question(@Nullable String meant) {
        return meant == null ? "" : "; did you mean '" + meant + "'?";
    }

    public static FileLocation.Flaw listensElsewhere(FileLocation place, String cause) {
        return place.flaw(cause + (cause.endsWith("?") ? "" : ".")
                + " The node might listen elsewhere than was meant, so nothing is changed");
    }

    /** Takes what does no harm when a file is added, but might when it says what to delete. */
    public void unclear(FileLocation place, String cause) {
        if (firstUnknown == null) {
            firstUnknown = place.flaw(cause + "; that could delete or reset what was not meant, so nothing is"
                    + " changed. Mend it, or let 'convert' leave it out");
        }
    }

    /** Returns if all that was read was understood, as it must be for anything to be deleted. */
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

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

/** Collects the warnings about a file. Each is reported once, and their number is bounded. */
public final class Warnings {
    private static final int MAX_WARNINGS = 100;
    private static final int MAX_UNKNOWN_WORDS = 1024;

    /** Unknown words that have already been compared with the known ones, since that is slow. */
    private final Set<String> compared = new HashSet<>();

    private final Set<String> messages = new LinkedHashSet<>();
    /** By file, and then by key. */
    private final Map<String, Map<String, Integer>> withoutEffect = new LinkedHashMap<>();

    private boolean overflowed;
    private boolean netsCount = true;
    private FileLocation.@Nullable BadFileException firstUnknown;

    /** Work that may add warnings. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Warnings warnings) throws LnetException;
    }

    /**
     * Runs work for the API, where a bad file is an {@link LnetException}. The listener gets the warnings even then.
     */
    public static <T> T collect(Consumer<String> listener, Work<T> work) throws LnetException {
        Warnings warnings = new Warnings();
        try {
            return work.run(warnings);
        } catch (FileLocation.BadFileException e) {
            throw new LnetException(Reason.BAD_ARGUMENT, String.valueOf(e.getMessage()), e);
        } finally {
            warnings.all().forEach(listener);
        }
    }

    public void add(FileLocation location, String message) {
        if (messages.size() < MAX_WARNINGS) {
            messages.add(location.prefix(message));
        } else {
            overflowed = true;
        }
    }

    public void noEffect(Value value) {
        withoutEffect
                .computeIfAbsent(value.location().file(), file -> new LinkedHashMap<>())
                .merge(value.key(), value.location().line(), Math::min);
    }

    /**
     * Warns of an unknown word of some kind, such as {@code key}, and suggests a known one. Throws if ignoring it could
     * change where the node listens.
     */
    public void unknown(FileLocation location, String what, String word, Collection<String> known) {
        String unknown = "unknown " + what + " '" + word + "'";
        if (compared.add(word + " " + known.hashCode())) {
            if (compared.size() > MAX_UNKNOWN_WORDS) {
                throw location.error("more than the limit of " + MAX_UNKNOWN_WORDS + " unknown words");
            }
            String meant = ListenKeys.nearestKey(word, known);
            if (meant != null && matters(meant)) {
                throw listenError(location, unknown + (meant.equals(word) ? " here" : suggestion(meant)));
            }
        }
        add(
                location,
                unknown + " is ignored"
                        + suggestion(messages.size() < MAX_WARNINGS ? Spelling.nearest(word, known) : null));
        unsafeForDeletion(location, unknown);
    }

    /** For module options whose nets are ignored, so that a typo in those is harmless. */
    public void ignoreNets() {
        netsCount = false;
    }

    /** Returns whether one of the {@link ListenKeys} has an effect in what is being read. */
    public boolean matters(String word) {
        return netsCount || !ListenKeys.namesNets(word);
    }

    private static String suggestion(@Nullable String meant) {
        return meant == null ? "" : "; did you mean '" + meant + "'?";
    }

    public static FileLocation.BadFileException listenError(FileLocation location, String cause) {
        return location.error(cause + (cause.endsWith("?") ? "" : ".")
                + " The node might listen elsewhere than was meant, so nothing is changed");
    }

    /** Records a problem that is harmless when a file is added, but makes it unsafe to delete by that file. */
    public void unsafeForDeletion(FileLocation location, String cause) {
        if (firstUnknown == null) {
            firstUnknown = location.error(cause + "; that could delete or reset what was not meant, so nothing is"
                    + " changed. Correct it, or let 'jlnetctl convert' leave it out");
        }
    }

    /** Throws if anything in the file was not understood. Called before anything is deleted. */
    public void requireAllKnown() {
        if (firstUnknown != null) {
            throw firstUnknown;
        }
    }

    public List<String> all() {
        List<String> all = new ArrayList<>(messages);
        if (overflowed) {
            all.add("there are more warnings than these " + MAX_WARNINGS);
        }
        withoutEffect.forEach((file, lines) -> all.add(lines.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(key -> key.getKey() + " (line " + key.getValue() + ")")
                .collect(Collectors.joining(", ", file + ": accepted, but with no effect in jlnet: ", ""))));
        return all;
    }
}

package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.ListenKeys;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A YAML mapping as it is being read. Keys that were never asked for are reported as unknown. */
final class Fields {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,]+(?![0-9,/ -]{0,200}])");

    private final Item.Mapping mapping;
    private final Warnings warnings;
    private Set<String> asked = new LinkedHashSet<>();

    Fields(Item item, Warnings warnings) {
        if (!(item instanceof Item.Mapping given)) {
            String found = item instanceof Item.Text text ? "'" + text.text() + "'" : "a list";
            throw item.location().error("expected 'key: value', but found " + found);
        }
        this.mapping = given;
        this.warnings = warnings;
    }

    FileLocation location() {
        return mapping.location();
    }

    /** Returns every occurrence of a key that has a value. */
    List<Item.Pair> all(String key) {
        asked.add(key);
        return mapping.pairs().stream()
                .filter(pair -> pair.key().equalsIgnoreCase(key) && !pair.isEmpty())
                .toList();
    }

    /** Returns whether a key is present with no value, as when a template's variable is not set. */
    boolean isBlank(String key) {
        return mapping.pairs().stream().anyMatch(pair -> pair.key().equalsIgnoreCase(key) && pair.isEmpty());
    }

    /** Returns the mappings under a key, in a list or not. */
    List<Fields> nested(String key) {
        List<Item.Pair> uses = all(key);
        long entries = uses.stream().mapToLong(pair -> pair.items().size()).sum();
        Bounds.require(location(), entries, Bounds.ENTRIES, "entries in a list");
        return uses.stream().flatMap(pair -> of(pair, warnings).stream()).toList();
    }

    static List<Fields> of(Item.Pair pair, Warnings warnings) {
        Bounds.require(pair.location(), pair.items().size(), Bounds.ENTRIES, "entries in a list");
        return pair.items().stream()
                .filter(item -> !(item instanceof Item.Text text && text.text().isEmpty()))
                .map(item -> new Fields(item, warnings))
                .toList();
    }

    /** Reads a key that identifies an entry. A second value is refused: it is probably an entry that lacks its dash. */
    @Nullable
    Value only(String key) {
        Value only = null;
        for (Item.Pair pair : all(key)) {
            if (only != null && !only.text().equalsIgnoreCase(pair.value().text())) {
                throw pair.location()
                        .error("'" + key + "' is on line " + only.location().line() + " already; is a '- ' missing?");
            }
            only = pair.value();
        }
        return only;
    }

    Value required(String key) {
        Value value = only(key);
        if (value == null) {
            throw missing(key);
        }
        return value;
    }

    FileLocation.BadFileException missing(String key) {
        return location()
                .error("'" + key + (isBlank(key) ? "' is empty" : "' is missing") + "; this entry has "
                        + mapping.pairs().stream().map(Item.Pair::key).limit(8).toList());
    }

    /** Reads a setting. The last value counts. */
    @Nullable
    Value last(String key) {
        for (Item.Pair pair : mapping.pairs()) {
            // A template leaves this when its variable is not set, and the default is not what was meant.
            if (pair.isEmpty() && pair.key().equalsIgnoreCase(key)) {
                throw pair.location().error("'" + key + "' has no value");
            }
        }
        Value last = null;
        for (Item.Pair pair : all(key)) {
            if (last != null && !last.text().equalsIgnoreCase(pair.value().text())) {
                warnings.add(
                        pair.location(),
                        "'" + key + "' replaces the value on line "
                                + last.location().line());
            }
            last = pair.value();
        }
        return last;
    }

    void refuseEmpty(String key) {
        for (Item.Pair pair : mapping.pairs()) {
            if (pair.key().equalsIgnoreCase(key) && pair.items().isEmpty()) {
                throw pair.location().error("'" + key + "' is empty");
            }
        }
    }

    void ifGiven(String key, Consumer<Value> action) {
        Value value = last(key);
        if (value != null) {
            action.accept(value);
        }
    }

    int number(String key, int otherwise) {
        Value value = last(key);
        return value == null ? otherwise : value.number();
    }

    /** Reads a numbered mapping, a list or one line. Keys that are not numbers go to {@code unnumbered}. */
    List<Value> words(String key, Consumer<Item.Pair> unnumbered) {
        List<Item.Pair> listed = new ArrayList<>();
        for (Item item :
                all(key).stream().flatMap(pair -> pair.items().stream()).toList()) {
            if (item instanceof Item.Mapping mapping) {
                mapping.pairs()
                        .forEach(pair -> (pair.key().matches("[0-9]+") ? (Consumer<Item.Pair>) listed::add : unnumbered)
                                .accept(pair));
            } else {
                listed.add(new Item.Pair(item.location(), key, item));
            }
        }
        List<Value> words = new ArrayList<>();
        for (Item.Pair pair : listed) {
            if (pair.isEmpty()) {
                throw pair.location().error("an item of '" + key + "' is empty");
            }
            BETWEEN_WORDS
                    .splitAsStream(pair.value().text())
                    .forEach(word -> words.add(pair.value().with(word)));
            Bounds.require(pair.location(), words.size(), Bounds.INTERFACES, "items of '" + key + "'");
        }
        return words;
    }

    /** Reports an unknown key. Throws if one of the {@link ListenKeys} is under it, since that would be ignored too. */
    static void unknown(Item.Pair pair, Collection<String> known, Warnings warnings) {
        if (decidesListening(pair.item(), Bounds.DEPTH)) {
            throw Warnings.listenError(pair.location(), "unknown key '" + pair.key() + "'");
        }
        warnings.unknown(pair.location(), "key", pair.key(), known);
    }

    private static boolean decidesListening(Item item, int depth) {
        if (depth > 0 && item instanceof Item.Mapping nested) {
            return nested.pairs().stream()
                    .anyMatch(pair -> ListenKeys.has(pair.key()) || decidesListening(pair.item(), depth - 1));
        }
        return depth > 0
                && item instanceof Item.Sequence list
                && list.items().stream().anyMatch(each -> decidesListening(each, depth - 1));
    }

    /**
     * Ends the reading, and returns whether all keys were known. The keys in {@code shownOnly} are accepted and
     * ignored.
     */
    boolean finish(Set<String> shownOnly) {
        boolean clean = true;
        for (Item.Pair pair : mapping.pairs()) {
            String key = pair.key();
            boolean known = asked.stream().anyMatch(key::equalsIgnoreCase) || shownOnly.contains(key);
            if (!known && !key.equals("seq_no") && !key.equals("detail") && !key.startsWith("cpt[")) {
                unknown(pair, asked, warnings);
                clean = false;
            }
        }
        // Frees the keys, since a long list holds all its entries until the last is read.
        asked = new LinkedHashSet<>();
        return clean;
    }
}

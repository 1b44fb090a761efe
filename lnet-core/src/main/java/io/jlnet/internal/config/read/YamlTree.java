package io.jlnet.internal.config.read;

import io.jlnet.internal.config.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds {@link Item}s from the parser's events. No tag is ever resolved, so no file can have an object made. */
final class YamlTree {
    /** A pattern such as {@code *.*.*.*} or {@code *@tcp}, which YAML would take for an alias. */
    private static final Pattern BARE_STAR = Pattern.compile("([:-] +)(\\*(?:[.@][^\\s\"'\\\\]*)?)(?= +#|$)");

    private static final Pattern HARMLESS_TAG = Pattern.compile("tag:yaml\\.org,2002:(str|int|bool|null|seq|map)");
    private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

    /** The parser copies all that it has of a token whenever it reads on. */
    private static final int BUFFER = 1 << 20;

    private record Anchored(Item item, long values, long characters) {}

    private final Source source;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Iterator<Event> events;
    private final Map<String, String> keys = new HashMap<>();
    private Place latest;
    private long values;
    private long characters;

    private YamlTree(Source source, String text) {
        this.source = source;
        this.latest = source.place(0);
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(BUFFER, text.length() + 2))
                .build();
        events = new ParserImpl(settings, new StreamReader(settings, text));
    }

    /** Returns the documents. YAML has no tabs, so each usual width is tried until the lines fit together. */
    static List<Item> read(Source source) {
        try {
            return read(source, 8);
        } catch (Place.Flaw flaw) {
            for (int tab = 4; tab >= 2 && source.text().indexOf('\t') >= 0; tab /= 2) {
                try {
                    return read(source, tab);
                } catch (Place.Flaw again) {
                    flaw.addSuppressed(again);
                }
            }
            throw flaw;
        }
    }

    private static List<Item> read(Source source, int tab) {
        String text = clean(source, tab);
        try {
            return new YamlTree(source, text).documents();
        } catch (MarkedYamlEngineException e) {
            throw source.place(lineOf(e.getProblemMark())).flaw("bad YAML: " + e.getProblem() + context(e));
        } catch (ReaderException e) {
            long line = text.chars()
                            .limit(text.indexOf(e.getCodePoint()) + 1L)
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw source.place((int) line)
                    .flaw("this is not text: it has the character U+%04X".formatted(e.getCodePoint()));
        } catch (YamlEngineException | NumberFormatException e) {
            throw source.place(0).flaw("bad YAML: " + e.getMessage());
        }
    }

    private static String context(MarkedYamlEngineException e) {
        return e.getContext() == null || e.getContextMark().isEmpty()
                ? ""
                : ", " + e.getContext() + " that begins on line " + lineOf(e.getContextMark());
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }

    private static String clean(Source source, int tab) {
        StringBuilder text = new StringBuilder();
        source.lines().forEach(line -> {
            String spaced = line.indexOf('\t') < 0 ? line : withSpaces(line, tab);
            text.append(
                    spaced.indexOf('*') < 0 ? spaced : BARE_STAR.matcher(spaced).replaceFirst("$1\"$2\""));
            text.append('\n');
            Bounds.require(source.place(0), text.length() - 1, Bounds.BYTES, "bytes");
        });
        return text.toString();
    }

    private static String withSpaces(String line, int tab) {
        StringBuilder spaced = new StringBuilder();
        for (int i = 0; i < line.length() && spaced.length() <= Bounds.BYTES; i++) {
            if (line.charAt(i) == '\t') {
                spaced.append(" ".repeat(tab - spaced.length() % tab));
            } else {
                spaced.append(line.charAt(i));
            }
        }
        return spaced.toString();
    }

    private List<Item> documents() {
        List<Item> documents = new ArrayList<>();
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent start) {
                documents.add(item(start, 0));
            }
        }
        return documents;
    }

    private Item item(Event event, int depth) {
        Place place = placeOf(event);
        Bounds.require(place, depth, Bounds.DEPTH, "levels of nesting");
        if (event instanceof AliasEvent alias) {
            Anchored earlier = anchors.get(alias.getAlias().getValue());
            if (earlier == null) {
                throw place.flaw("*" + alias.getAlias().getValue() + " names no anchor that is complete by then");
            }
            count(place, earlier.values, earlier.characters);
            return earlier.item;
        }
        long valuesBefore = values;
        long charactersBefore = characters;
        count(place, 1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0);
        Item item = event instanceof ScalarEvent scalar
                ? text(place, scalar)
                : collection(place, (CollectionStartEvent) event, depth);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(name -> anchors.put(
                        name.getValue(), new Anchored(item, values - valuesBefore, characters - charactersBefore)));
        return item;
    }

    /** A large file is mostly counters, so the items of a line share their place, and equal keys their text. */
    private Place placeOf(Event event) {
        int line = lineOf(event.getStartMark());
        if (line != latest.line()) {
            latest = source.place(line);
        }
        return latest;
    }

    private void count(Place place, long moreValues, long moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        Bounds.require(place, characters, Bounds.BYTES, "characters, with aliases written out");
        Bounds.require(place, values, Bounds.VALUES, "keys and values, with aliases written out");
    }

    private static Item text(Place place, ScalarEvent scalar) {
        requireHarmless(place, scalar.getTag());
        String text = scalar.getValue();
        Bounds.require(place, text.length(), Bounds.CHARACTERS, "characters in a value");
        return new Item.Text(place, scalar.isPlain() && NULLS.contains(text) ? "" : text.strip());
    }

    private Item collection(Place place, CollectionStartEvent start, int depth) {
        requireHarmless(place, start.getTag());
        List<Item> items = new ArrayList<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            items.add(item(next, depth + 1));
        }
        return start instanceof SequenceStartEvent
                ? new Item.Sequence(place, items)
                : new Item.Mapping(place, pairs(items));
    }

    private List<Item.Pair> pairs(List<Item> keysAndValues) {
        List<Item.Pair> pairs = new ArrayList<>();
        List<Item.Pair> merged = new ArrayList<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            if (!(keysAndValues.get(i) instanceof Item.Text key)) {
                throw keysAndValues.get(i).place().flaw("a key must be plain text; is this a template?");
            }
            if (key.text().equals("<<") && keysAndValues.get(i + 1) instanceof Item.Mapping base) {
                merged.addAll(base.pairs());
            } else {
                String name = keys.computeIfAbsent(key.text(), text -> text.toLowerCase(Locale.ROOT));
                pairs.add(new Item.Pair(key.place(), name, keysAndValues.get(i + 1)));
            }
        }
        if (!merged.isEmpty()) {
            Set<String> own = pairs.stream().map(Item.Pair::key).collect(Collectors.toSet());
            merged.stream().filter(pair -> !own.contains(pair.key())).forEach(pairs::add);
        }
        return pairs;
    }

    private static void requireHarmless(Place place, Optional<String> tag) {
        if (tag.isPresent() && !HARMLESS_TAG.matcher(tag.get()).matches()) {
            throw place.flaw("the YAML tag '" + tag.get() + "' has no meaning here");
        }
    }
}

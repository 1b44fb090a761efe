package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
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

/** Builds {@link Item}s from the parser's events. No tag is ever resolved, so no file can instantiate a class. */
final class YamlTree {

    private static final Pattern HARMLESS_TAG = Pattern.compile("tag:yaml\\.org,2002:(str|int|bool|null|seq|map)");
    private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

    /** What {@code show} prints about an interface. That is most of a large export, and nothing reads it. */
    private static final Set<String> COUNTERS =
            Set.of("statistics", "sent_stats", "received_stats", "dropped_stats", "health stats", "udsp info", "paths");

    private static final int MAX_SHARED_TEXTS = 4096;

    private record Anchored(Item item, long values, long characters) {}

    private final Source source;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Iterator<Event> events;
    private final YamlText input;
    private final Map<String, String> shared = new HashMap<>();
    private long anchorsAndAliases;
    private FileLocation latest;
    private long values;
    private long characters;

    private YamlTree(Source source, int tab) {
        this.input = new YamlText(source, tab);
        this.source = source;
        this.latest = source.location(0);
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(YamlText.BUFFER, source.text().length() + 2))
                .build();
        events = new ParserImpl(settings, new StreamReader(settings, input));
    }

    /** Returns the documents. YAML has no tabs, so each usual width is tried until the lines fit together. */
    static List<Item> read(Source source) {
        try {
            return read(source, 8);
        } catch (FileLocation.BadFileException error) {
            for (int tab = 4; tab >= 2 && source.text().indexOf('\t') >= 0; tab /= 2) {
                try {
                    return read(source, tab);
                } catch (FileLocation.BadFileException again) {
                    error.addSuppressed(again);
                }
            }
            throw error;
        }
    }

    private static List<Item> read(Source source, int tab) {
        String text = source.text();
        try {
            return new YamlTree(source, tab).documents();
        } catch (MarkedYamlEngineException e) {
            throw source.location(lineOf(e.getProblemMark())).error("bad YAML: " + e.getProblem() + context(e));
        } catch (ReaderException e) {
            long line = text.chars()
                            .limit(text.indexOf(e.getCodePoint()) + 1L)
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw source.location((int) line)
                    .error("this is not text: it has the character U+%04X".formatted(e.getCodePoint()));
        } catch (YamlEngineException | NumberFormatException e) {
            throw source.location(0).error("bad YAML: " + e.getMessage());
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

    private List<Item> documents() {
        List<Item> documents = new ArrayList<>();
        while (events.hasNext()) {
            if (next() instanceof NodeEvent start) {
                documents.add(item(start, 0));
            }
        }
        return documents;
    }

    private Event next() {
        input.onEvent();
        return events.next();
    }

    private Item item(Event event, int depth) {
        FileLocation location = locationOf(event);
        Bounds.require(location, depth, Bounds.DEPTH, "levels of nesting");
        if (event instanceof AliasEvent alias) {
            Anchored earlier = anchors.get(alias.getAlias().getValue());
            if (earlier == null) {
                throw location.error("*" + alias.getAlias().getValue() + " names no anchor that is complete by then");
            }
            anchorsAndAliases++;
            count(location, earlier.values, earlier.characters);
            return earlier.item;
        }
        long valuesBefore = values;
        long charactersBefore = characters;
        count(
                location,
                1,
                event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0);
        Item item = event instanceof ScalarEvent scalar
                ? text(location, scalar)
                : collection(location, (CollectionStartEvent) event, depth);
        ((NodeEvent) event).getAnchor().ifPresent(name -> {
            anchorsAndAliases++;
            anchors.put(name.getValue(), new Anchored(item, values - valuesBefore, characters - charactersBefore));
            count(location, 0, name.getValue().length());
            Bounds.require(location, anchors.size(), Bounds.ANCHORS, "anchors");
        });
        return item;
    }

    /** To save memory, the items of a line share one location. */
    private FileLocation locationOf(Event event) {
        int line = lineOf(event.getStartMark());
        if (line != latest.line()) {
            latest = source.location(line);
        }
        return latest;
    }

    private void count(FileLocation location, long moreValues, long moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        Bounds.require(location, characters, Bounds.TEXT, "characters, with aliases written out");
        Bounds.require(location, values, Bounds.VALUES, "keys and values, with aliases written out");
    }

    private String share(String text) {
        String known = shared.size() < MAX_SHARED_TEXTS ? shared.putIfAbsent(text, text) : shared.get(text);
        return known == null ? text : known;
    }

    private Item text(FileLocation location, ScalarEvent scalar) {
        requireHarmless(location, scalar.getTag());
        String text = scalar.getValue();
        Bounds.require(location, text.length(), Bounds.CHARACTERS, "characters in a value");
        return new Item.Text(location, scalar.isPlain() && NULLS.contains(text) ? "" : share(text.strip()));
    }

    private Item collection(FileLocation location, CollectionStartEvent start, int depth) {
        requireHarmless(location, start.getTag());
        List<Item> items = new ArrayList<>();
        for (Event next = next(); !(next instanceof CollectionEndEvent); next = next()) {
            boolean counters = depth > 2
                    && !(start instanceof SequenceStartEvent)
                    && items.size() % 2 == 1
                    && items.get(items.size() - 1) instanceof Item.Text key
                    && COUNTERS.contains(key.text());
            items.add(counters ? unread(next, depth + 1) : item(next, depth + 1));
        }
        return start instanceof SequenceStartEvent
                ? new Item.Sequence(location, List.copyOf(items))
                : new Item.Mapping(location, List.copyOf(pairs(items)));
    }

    /** Checks an item, but neither keeps nor counts it, unless it contains an anchor or an alias. */
    private Item unread(Event event, int depth) {
        long valuesBefore = values;
        long charactersBefore = characters;
        long anchorsBefore = anchorsAndAliases;
        FileLocation location = latest;
        Item item = item(event, depth);
        if (anchorsAndAliases != anchorsBefore || item instanceof Item.Text) {
            return item;
        }
        values = valuesBefore + 1;
        characters = charactersBefore;
        return new Item.Mapping(location, List.of());
    }

    private List<Item.Pair> pairs(List<Item> keysAndValues) {
        List<Item.Pair> pairs = new ArrayList<>();
        List<Item.Pair> merged = new ArrayList<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            if (!(keysAndValues.get(i) instanceof Item.Text key)) {
                throw keysAndValues.get(i).location().error("a key must be plain text; is this a template?");
            }
            if (key.text().equals("<<") && keysAndValues.get(i + 1) instanceof Item.Mapping base) {
                merged.addAll(base.pairs());
            } else {
                String name = share(key.text().toLowerCase(Locale.ROOT));
                pairs.add(new Item.Pair(key.location(), name, keysAndValues.get(i + 1)));
            }
        }
        if (!merged.isEmpty()) {
            Set<String> own = pairs.stream().map(Item.Pair::key).collect(Collectors.toSet());
            merged.stream().filter(pair -> !own.contains(pair.key())).forEach(pairs::add);
        }
        return pairs;
    }

    private static void requireHarmless(FileLocation location, Optional<String> tag) {
        if (tag.isPresent() && !HARMLESS_TAG.matcher(tag.get()).matches()) {
            throw location.error("the YAML tag '" + tag.get() + "' has no meaning here");
        }
    }
}

package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lnet_routes.conf, whose lines look like YAML but are not: {@code tcp1: { gateway: 10.0.0.[1-3]@tcp, hop: 2 }}. */
final class RoutesConf {
    private static final Pattern LINE = Pattern.compile("(\\w+)\\s*:\\s*\\{([^{}]*)}");
    private static final Pattern KEY = Pattern.compile("(?:^|[\\s,])([A-Za-z_]{2,32}+)\\s*+:(?![0-9a-fA-F]{0,4}:)");

    private RoutesConf() {}

    static void read(Source source, ConfigBuilder builder) {
        builder.config.sections.putIfAbsent("route", 0);
        int number = 0;
        for (Iterator<String> lines = source.lines().iterator(); lines.hasNext(); ) {
            FileLocation location = source.location(++number);
            String text = lines.next().replaceFirst("#.*", "").strip();
            if (text.isEmpty() || text.equals("---")) {
                continue;
            }
            Bounds.require(location, text.length(), Bounds.CHARACTERS, "characters in a line");
            Matcher line = LINE.matcher(text);
            if (!line.matches()) {
                throw location.error("expected something like 'tcp1: { gateway: 10.0.0.1@tcp }', not '" + text + "'");
            }
            Fields entry = new Fields(new Item.Mapping(location, pairs(location, line.group(2))), builder.warnings);
            entry.required("gateway");
            LnetConf.route(builder, new Value(location, "net", line.group(1)), entry);
        }
    }

    private static List<Item.Pair> pairs(FileLocation location, String text) {
        List<MatchResult> keys = KEY.matcher(text).results().toList();
        String before =
                keys.isEmpty() ? "" : text.substring(0, keys.get(0).start()).strip();
        if (!before.isEmpty()) {
            throw location.error("expected 'key: value', not '" + before + "'");
        }
        List<Item.Pair> pairs = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            String value = text.substring(
                    keys.get(i).end(), i + 1 < keys.size() ? keys.get(i + 1).start() : text.length());
            String bare = value.strip().replaceAll("[\"']|,$", "").strip();
            pairs.add(new Item.Pair(
                    location, keys.get(i).group(1).toLowerCase(Locale.ROOT), new Item.Text(location, bare)));
        }
        return pairs;
    }
}

package io.jlnet.internal.ops.control.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes a tree in the classic layout of lnetctl. */
public final class YamlWriter {
    private static final Set<String> NOT_STRINGS = Set.of("true", "false", "yes", "no", "on", "off", "null", "y", "n");
    /** Keys whose values are always quoted, as lnetctl does with the first. */
    private static final Set<String> QUOTED = Set.of("descr", "evidence", "fix");

    private final StringBuilder out = new StringBuilder();

    private YamlWriter() {}

    public static String write(Map<String, Object> tree) {
        YamlWriter writer = new YamlWriter();
        writer.map(tree, 0, "");
        return writer.out.toString();
    }

    /** Writes keys at a column; {@code lead} is what stands before the first. */
    private void map(Map<?, ?> map, int column, String lead) {
        String before = lead;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            String key = entry.getKey().toString();
            out.append(before)
                    .append(isPlain(key, " ()[]") ? key : JsonWriter.write(key))
                    .append(':');
            before = " ".repeat(column);
            if (entry.getValue() instanceof Map<?, ?> inner) {
                out.append('\n');
                map(inner, column + 4, " ".repeat(column + 4));
            } else if (entry.getValue() instanceof List<?> list) {
                out.append('\n');
                list(list, column == 0 ? 4 : column + 2);
            } else {
                out.append(' ')
                        .append(scalar(entry.getValue(), QUOTED.contains(key)))
                        .append('\n');
            }
        }
    }

    private void list(List<?> list, int column) {
        String dash = " ".repeat(column) + "- ";
        for (Object item : list) {
            if (item instanceof Map<?, ?> map) {
                map(map, column + 2, dash);
            } else {
                out.append(dash).append(scalar(item, false)).append('\n');
            }
        }
    }

    private static String scalar(Object value, boolean quoted) {
        if (value instanceof Boolean truth) {
            return truth ? "True" : "False";
        }
        // A string in JSON is one in YAML too.
        return value instanceof String text && !quoted && isPlain(text, "") && !readsAsOtherType(text)
                ? text
                : JsonWriter.write(value);
    }

    private static boolean readsAsOtherType(String text) {
        char first = text.charAt(0);
        return NOT_STRINGS.contains(text.toLowerCase(Locale.ROOT))
                || (!Character.isLetter(first) && text.indexOf('@') < 0);
    }

    private static boolean isPlain(String text, String alsoInside) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean plain = (c < 0x80 && Character.isLetterOrDigit(c))
                    || (i > 0 && ("_.-@/".indexOf(c) >= 0 || alsoInside.indexOf(c) >= 0))
                    || (c == ':' && i + 1 < text.length() && text.charAt(i + 1) != ' ');
            if (!plain) {
                return false;
            }
        }
        return !text.isEmpty();
    }
}

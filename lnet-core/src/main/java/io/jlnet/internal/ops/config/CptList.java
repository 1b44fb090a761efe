package io.jlnet.internal.ops.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of CPU partitions, such as {@code [0,2-6/2]}. jlnet has none, but {@code convert} passes the list on. */
final class CptList {
    private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9})(?:/0{0,8}[1-9][0-9]{0,8})?)?");

    private CptList() {}

    /** Returns the list as it was written. */
    static String check(Value value) {
        String text = value.text().strip();
        String ranges = text.startsWith("[") && text.endsWith("]") ? text.substring(1, text.length() - 1) : text;
        for (String range : ranges.split(",", -1)) {
            if (!isRange(range.strip())) {
                throw value.location().error("CPT is a list such as [0,2-3], not '" + value.text() + "'");
            }
        }
        return value.text();
    }

    private static boolean isRange(String text) {
        Matcher range = RANGE.matcher(text);
        return range.matches()
                && (range.group(2) == null || Integer.parseInt(range.group(1)) <= Integer.parseInt(range.group(2)));
    }
}

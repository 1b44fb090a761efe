package io.jlnet.cli.internal.doctor.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells LNet's log lines about present faults from history. A line is history once it is old, or its net has been added
 * or removed since. A check must also drop a line that the present state contradicts.
 */
record KernelLog(KernelLnet kernel) {
    /** The kernel repeats a lasting complaint at least every ten minutes, which is its longest rate limit. */
    static final long RECENT_SECONDS = 660;

    private static final int MAX_LINE = 500;
    private static final Pattern SOURCE = Pattern.compile("^LNet(?:Error)?: (?:\\d+:\\d+:\\(\\S+\\) |\\w+-\\w: )?");
    private static final Pattern NET_CHANGE = Pattern.compile("(?:Added|Removed) LNI [^ @]++@(\\w+)");

    /**
     * A line that matched.
     *
     * @param index its place in the log
     * @param text without the prefix and the place in the source
     * @param age in seconds
     */
    record Entry(int index, String text, long age, MatchResult match) {
        String group(int number) {
            return String.valueOf(match.group(number));
        }

        /** Returns it as evidence. */
        String quoted() {
            return quote(age, text);
        }
    }

    /** Returns a line as evidence. */
    static String quote(KernelLnet kernel, KernelLnet.LogLine line) {
        return quote(kernel.age(line), withoutSource(line.text()));
    }

    private static String quote(long age, String text) {
        return "the kernel logged " + age + " s ago: " + text;
    }

    private static String withoutSource(String line) {
        return SOURCE.matcher(line.substring(0, Math.min(line.length(), MAX_LINE)))
                .replaceFirst("");
    }

    /** Returns every line in which the pattern is found, newest first. */
    List<Entry> all(Pattern pattern) {
        List<KernelLnet.LogLine> lines = kernel.log();
        List<Entry> found = new ArrayList<>();
        for (int index = lines.size() - 1; index >= 0; index--) {
            String text = withoutSource(lines.get(index).text());
            Matcher match = pattern.matcher(text);
            if (match.find()) {
                found.add(new Entry(index, text, kernel.age(lines.get(index)), match.toMatchResult()));
            }
        }
        return found;
    }

    /** Returns those that are not old, newest first. */
    List<Entry> recent(Pattern pattern) {
        return all(pattern).stream()
                .filter(entry -> entry.age() <= RECENT_SECONDS)
                .toList();
    }

    /** Returns whether an interface was added to this net, or removed from it, after the line. */
    boolean netChangedSince(Entry entry, String net) {
        return kernel.host()
                        .cached("lnet log changes", () -> {
                            var last = new HashMap<String, Integer>();
                            all(NET_CHANGE).forEach(change -> last.putIfAbsent(change.group(1), change.index()));
                            return last;
                        })
                        .getOrDefault(net, -1)
                > entry.index();
    }
}

package io.jlnet.test.sim;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How often each thing has happened, which shows that the checks had something to check. */
final class EventCounts {
    private final Map<String, Long> counts = new TreeMap<>();

    void add(Object what, long count) {
        counts.merge(what.toString(), count, Long::sum);
    }

    void add(EventCounts other) {
        other.counts.forEach(this::add);
    }

    long of(Object what) {
        return counts.getOrDefault(what.toString(), 0L);
    }

    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(each -> String.format(Locale.ROOT, "%,14d  %s", each.getValue(), each.getKey()))
                .collect(Collectors.joining("\n"));
    }
}

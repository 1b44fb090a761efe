package io.jlnet.test.reliability;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The readings of a long run, and whether any of them grows. */
final class Trend {
    static final int FEWEST_READINGS = 9;

    private final List<Map<Gauge, Long>> readings = new ArrayList<>();

    void add(Map<Gauge, Long> reading) {
        readings.add(reading);
    }

    /** Returns the gauges whose median in the last third is above that in the second. The first third warms up. */
    List<Gauge> growing() {
        return Stream.of(Gauge.values())
                .filter(gauge -> median(gauge, 2) - median(gauge, 1) > gauge.slack)
                .toList();
    }

    private long median(Gauge gauge, int third) {
        List<Long> values = readings.subList(readings.size() * third / 3, readings.size() * (third + 1) / 3).stream()
                .map(reading -> reading.get(gauge))
                .sorted()
                .toList();
        return values.get(values.size() / 2);
    }

    @Override
    public String toString() {
        StringJoiner table = new StringJoiner("\n").add("The median of each third, and the rise allowed in the last:");
        for (Gauge gauge : Gauge.values()) {
            table.add(String.format(
                    Locale.ROOT,
                    "%-12s %9d %9d %9d %9d",
                    gauge,
                    median(gauge, 0),
                    median(gauge, 1),
                    median(gauge, 2),
                    gauge.slack));
        }
        return table.toString();
    }
}

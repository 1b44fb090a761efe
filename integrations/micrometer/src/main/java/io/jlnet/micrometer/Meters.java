package io.jlnet.micrometer;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.metrics.Metric;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** One node's meters in one registry. */
final class Meters {
    private record Key(String name, Map<String, String> labels) {}

    /** The registry holds the value only weakly. */
    private record Entry(Meter meter, AtomicLong value) {}

    private final MeterRegistry registry;
    private final Tags common;
    private final Map<Key, Entry> entries = new HashMap<>();

    Meters(MeterRegistry registry, Tags common) {
        this.registry = registry;
        this.common = common;
    }

    /** Makes the registry hold just these series. */
    void update(List<Metric> metrics) {
        Set<Key> gone = new HashSet<>(entries.keySet());
        for (Metric metric : metrics) {
            metric.series().forEach((labels, value) -> {
                Key key = new Key(metric.name(), labels);
                gone.remove(key);
                Entry known = entries.get(key);
                // A NID that has gone and come back counts from 0, and Micrometer's counters must not fall.
                if (known != null && metric.isCounter() && value < known.value.get()) {
                    remove(key);
                }
                entries.computeIfAbsent(key, absent -> register(metric, labels, new AtomicLong(value)))
                        .value
                        .set(value);
            });
        }
        gone.forEach(this::remove);
    }

    private void remove(Key key) {
        registry.remove(requireNonNull(entries.remove(key)).meter);
    }

    private Entry register(Metric metric, Map<String, String> labels, AtomicLong value) {
        Tags tags = common;
        for (Map.Entry<String, String> label : labels.entrySet()) {
            tags = tags.and(label.getKey(), label.getValue());
        }
        Meter meter = metric.isCounter()
                ? FunctionCounter.builder(metric.name(), value, AtomicLong::doubleValue)
                        .description(metric.help())
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(metric.name(), value, AtomicLong::doubleValue)
                        .description(metric.help())
                        .tags(tags)
                        .register(registry);
        return new Entry(meter, value);
    }
}

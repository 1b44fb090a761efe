package io.jlnet.micrometer;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.metrics.Metric;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/** One node's meters in one registry. */
final class Meters {
    private record Key(String name, Map<String, String> labels) {}

    /** The registry holds the value only weakly. */
    private record Entry(Meter meter, AtomicLong value) {}

    private record TimerEntry(Meter meter, AtomicReference<Histogram> value) {}

    private final Map<Key, TimerEntry> timers = new HashMap<>();
    private final MeterRegistry registry;
    private final Tags common;
    private final Map<Key, Entry> entries = new HashMap<>();

    Meters(MeterRegistry registry, Tags common) {
        this.registry = registry;
        this.common = common;
    }

    /** Makes the registry hold just these series. */
    void update(List<Metric> metrics) {
        updateTimers(metrics);
        Set<Key> gone = new HashSet<>(entries.keySet());
        for (Metric metric : metrics.stream().map(Meters::asSeries).toList()) {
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

    /** Micrometer's timers cannot be given counts that were bucketed elsewhere, so each bucket is a counter. */
    private static Metric asSeries(Metric metric) {
        if (metric.histograms().isEmpty()) {
            return metric;
        }
        Map<Map<String, String>, Long> buckets = new HashMap<>();
        metric.histograms().forEach((labels, histogram) -> {
            for (int i = 0; i < Histogram.BUCKETS; i++) {
                Map<String, String> withBound = new HashMap<>(labels);
                withBound.put("le", Histogram.label(i));
                buckets.put(withBound, histogram.countUpTo(i));
            }
        });
        return new Metric(metric.name() + ".histogram", true, metric.help(), buckets);
    }

    private void updateTimers(List<Metric> metrics) {
        Set<Key> gone = new HashSet<>(timers.keySet());
        for (Metric metric : metrics) {
            metric.histograms().forEach((labels, histogram) -> {
                Key key = new Key(metric.name(), labels);
                gone.remove(key);
                timers.computeIfAbsent(key, absent -> registerTimer(metric, labels, new AtomicReference<>(histogram)))
                        .value
                        .set(histogram);
            });
        }
        gone.forEach(key -> registry.remove(requireNonNull(timers.remove(key)).meter));
    }

    private TimerEntry registerTimer(Metric metric, Map<String, String> labels, AtomicReference<Histogram> value) {
        Meter meter = FunctionTimer.builder(
                        metric.name(),
                        value,
                        held -> requireNonNull(held.get()).count(),
                        held -> (double) requireNonNull(held.get()).sumMicros(),
                        TimeUnit.MICROSECONDS)
                .description(metric.help())
                .tags(tagsOf(labels))
                .register(registry);
        return new TimerEntry(meter, value);
    }

    private void remove(Key key) {
        registry.remove(requireNonNull(entries.remove(key)).meter);
    }

    private Tags tagsOf(Map<String, String> labels) {
        Tags tags = common;
        for (Map.Entry<String, String> label : labels.entrySet()) {
            tags = tags.and(label.getKey(), label.getValue());
        }
        return tags;
    }

    private Entry register(Metric metric, Map<String, String> labels, AtomicLong value) {
        Tags tags = tagsOf(labels);
        // A refresh waits for the loop, so it could never show that the loop is blocked.
        LongSupplier live = metric.live();
        ToDoubleFunction<AtomicLong> read = live == null ? AtomicLong::doubleValue : held -> (double) live.getAsLong();
        Meter meter = metric.isCounter()
                ? FunctionCounter.builder(metric.name(), value, read)
                        .description(metric.help())
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(metric.name(), value, read)
                        .description(metric.help())
                        .tags(tags)
                        .register(registry);
        return new Entry(meter, value);
    }
}

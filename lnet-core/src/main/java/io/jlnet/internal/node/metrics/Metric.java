package io.jlnet.internal.node.metrics;

import io.jlnet.internal.rpc.metrics.Histogram;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One metric with all its series, independent of any exporter.
 *
 * @param name with dots between its words, and no {@code total}
 * @param series the values, by their labels
 * @param histograms in place of the series, for a metric of times
 * @param live reads its only series anew, if that never waits for the node
 */
public record Metric(
        String name,
        boolean isCounter,
        String help,
        Map<Map<String, String>, Long> series,
        Map<Map<String, String>, Histogram> histograms,
        @Nullable LongSupplier live) {
    public Metric(String name, boolean isCounter, String help, Map<Map<String, String>, Long> series) {
        this(name, isCounter, help, series, Map.of(), null);
    }

    static Metric histogram(String name, String help, Map<Map<String, String>, Histogram> histograms) {
        return new Metric(name, true, help, Map.of(), histograms, null);
    }

    static Metric liveCounter(String name, String help, LongSupplier value) {
        return new Metric(name, true, help, Map.of(Map.of(), value.getAsLong()), Map.of(), value);
    }
}

package io.jlnet.internal.node.metrics;

import java.util.Map;

/**
 * One metric with all its series, independent of any exporter.
 *
 * @param name with dots between its words, and no {@code total}
 * @param series the values, by their labels
 */
public record Metric(String name, boolean isCounter, String help, Map<Map<String, String>, Long> series) {}

package io.jlnet.cli.internal.metrics;

import io.jlnet.internal.node.metrics.Metric;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Writes metrics in Prometheus's text format. */
final class Exposition {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private Exposition() {}

    static byte[] of(List<Metric> metrics) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create()
                .write(
                        text,
                        new MetricSnapshots(
                                metrics.stream().map(Exposition::snapshot).toList()));
        return text.toByteArray();
    }

    private static MetricSnapshot snapshot(Metric metric) {
        String name = metric.name().replace('.', '_');
        if (!metric.histograms().isEmpty()) {
            HistogramSnapshot.Builder times =
                    HistogramSnapshot.builder().name(name + "_seconds").help(metric.help());
            metric.histograms().forEach((labels, histogram) -> times.dataPoint(dataPoint(labels, histogram)));
            return times.build();
        }
        if (metric.isCounter()) {
            CounterSnapshot.Builder counter =
                    CounterSnapshot.builder().name(name).help(metric.help());
            metric.series()
                    .forEach((labels, value) -> counter.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                            .labels(labels(labels))
                            .value(value.doubleValue())
                            .build()));
            return counter.build();
        }
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(metric.help());
        metric.series()
                .forEach((labels, value) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels(labels))
                        .value(value.doubleValue())
                        .build()));
        return gauge.build();
    }

    private static HistogramSnapshot.HistogramDataPointSnapshot dataPoint(
            Map<String, String> labels, Histogram histogram) {
        ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
        for (int i = 0; i < Histogram.BUCKETS; i++) {
            buckets.bucket(Histogram.bound(i), histogram.counts().get(i));
        }
        return HistogramSnapshot.HistogramDataPointSnapshot.builder()
                .labels(labels(labels))
                .classicHistogramBuckets(buckets.build())
                .sum(histogram.sumMicros() / 1e6)
                .build();
    }

    private static Labels labels(Map<String, String> byName) {
        Labels.Builder labels = Labels.builder();
        byName.forEach(labels::label);
        return labels.build();
    }
}

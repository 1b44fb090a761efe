package io.jlnet.cli.internal.top;

import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.jlnet.internal.runtime.log.Escaping;
import io.jlnet.internal.runtime.memory.PoolUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The RPC calls between two samples, the busiest operation first, and the buffer pool at the end. */
record UsageInterval(List<Row> rows, PoolUse pool) {
    record Row(CallSample now, double calls, double failures, double resends, Histogram durations) {}

    static UsageInterval between(Usage before, Usage now, double seconds) {
        Map<List<String>, CallSample> earlier = new HashMap<>();
        before.calls().forEach(call -> earlier.put(keyOf(call), call));
        return new UsageInterval(
                now.calls().stream()
                        .map(call -> between(earlier.get(keyOf(call)), call, seconds))
                        .sorted(Comparator.comparingDouble(Row::calls)
                                .thenComparingLong(row -> row.now.active())
                                .reversed())
                        .toList(),
                now.pool());
    }

    private static List<String> keyOf(CallSample call) {
        return List.of(call.side(), call.service(), call.operation());
    }

    private static Row between(@Nullable CallSample before, CallSample now, double seconds) {
        Histogram durations = now.durations().minus(before == null ? Histogram.EMPTY : before.durations());
        return new Row(
                now,
                durations.count() / seconds,
                (now.failures() - (before == null ? 0 : before.failures())) / seconds,
                (now.resends() - (before == null ? 0 : before.resends())) / seconds,
                durations);
    }

    /** Returns as many rows as fit a height. There are none for a node that uses neither its pool nor RPC. */
    List<String> toLines(int height) {
        List<String> lines = new ArrayList<>();
        if (pool.bytes() > 0 || !rows.isEmpty()) {
            lines.add("");
            lines.add("pool: " + Table.brief((double) pool.usedBytes()) + " of " + Table.brief((double) pool.maxBytes())
                    + " bytes, waiting: " + pool.waiting());
        }
        if (!rows.isEmpty()) {
            List<List<String>> table = new ArrayList<>();
            table.add(List.of(
                    "SERVICE", "SIDE", "OP", "CALL/s", "FAIL/s", "RESEND/s", "P50", "P99", "ACTIVE", "WAIT", "PARKED"));
            rows.forEach(row -> table.add(cells(row)));
            lines.addAll(Table.aligned(table));
        }
        return lines.subList(0, Math.min(height, lines.size()));
    }

    private static List<String> cells(Row row) {
        return List.of(
                Escaping.toAscii(row.now.service()),
                Escaping.toAscii(row.now.side()),
                Escaping.toAscii(row.now.operation()),
                Table.brief(row.calls),
                Table.brief(row.failures),
                Table.brief(row.resends),
                quantile(row.durations, 0.5),
                quantile(row.durations, 0.99),
                String.valueOf(row.now.active()),
                String.valueOf(row.now.waiting()),
                String.valueOf(row.now.parked()));
    }

    private static String quantile(Histogram durations, double fraction) {
        if (durations.count() == 0) {
            return "-";
        }
        int bucket = durations.bucketOf(fraction);
        if (bucket == Histogram.BUCKETS - 1) {
            return ">" + Histogram.label(bucket - 1) + "s";
        }
        double seconds = Histogram.bound(bucket);
        return seconds >= 1
                ? Histogram.label(bucket) + "s"
                : String.valueOf(Rates.rounded(seconds * 1000)).replaceFirst("\\.0$", "") + "ms";
    }

    void addTo(Map<String, Object> tree) {
        tree.put(
                "pool",
                Tree.of(
                        "used_bytes",
                        pool.usedBytes(),
                        "bytes",
                        pool.bytes(),
                        "max_bytes",
                        pool.maxBytes(),
                        "waiting",
                        pool.waiting()));
        tree.put("rpc", rows.stream().map(UsageInterval::toTree).toList());
    }

    private static Map<String, Object> toTree(Row row) {
        Map<String, Object> tree =
                Tree.of("service", row.now.service(), "side", row.now.side(), "operation", row.now.operation());
        tree.put("calls_per_s", Rates.rounded(row.calls));
        tree.put("failures_per_s", Rates.rounded(row.failures));
        tree.put("resends_per_s", Rates.rounded(row.resends));
        tree.put("active", row.now.active());
        tree.put("waiting", row.now.waiting());
        tree.put("parked", row.now.parked());
        if (row.durations.count() > 0) {
            tree.put("p50_seconds", finiteBound(row.durations.bucketOf(0.5)));
            tree.put("p99_seconds", finiteBound(row.durations.bucketOf(0.99)));
        }
        return tree;
    }

    /** JSON has no infinity. */
    private static double finiteBound(int bucket) {
        return Histogram.bound(Math.min(bucket, Histogram.BUCKETS - 2));
    }
}

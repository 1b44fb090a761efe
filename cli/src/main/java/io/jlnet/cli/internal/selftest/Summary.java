package io.jlnet.cli.internal.selftest;

import io.jlnet.internal.ops.control.selftest.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a run's result, or its progress, as text. */
final class Summary {
    private static final int BAR = 40;
    private static final String ROW = "%9s %10s %12s %11s %11s %11s %7s";

    private final Map<?, ?> result;

    Summary(Map<?, ?> result) {
        this.result = result;
    }

    String asProgress() {
        String phase = String.valueOf(result.get("phase")).replace('-', ' ');
        return number(result, "operations") == 0
                ? phase
                : phase + ": " + figure(result, "seconds") + " s, " + throughput();
    }

    List<String> inFull() {
        List<String> lines = new ArrayList<>();
        lines.add(title(isPing() ? "" : " " + size()));
        lines.add(format(
                "operations  %s in %s s, %s %s",
                result.get("operations"),
                figure(result, "seconds"),
                result.get("errors"),
                number(result, "errors") == 1 ? "error" : "errors"));
        if (number(result, "operations") > 0) {
            lines.add("throughput  " + throughput());
            lines.add("latency us  "
                    + Stream.of("min", "p50", "p99", "p999", "max")
                            .map(key -> key + " " + latency(key))
                            .collect(Collectors.joining(", ")));
            addHistogram(lines);
        }
        return lines;
    }

    private void addHistogram(List<String> lines) {
        for (Object item : result.get("histogram") instanceof List<?> bins ? bins : List.of()) {
            if (item instanceof Map<?, ?> bin) {
                double share = number(bin, "count") / number(result, "operations");
                String bar = "#".repeat((int) Math.ceil(share * BAR));
                lines.add(format("  < %8s us %10s %5.1f%% %s", bin.get("below_us"), bin.get("count"), 100 * share, bar)
                        .stripTrailing());
            }
        }
    }

    /** Returns a row of a sweep's table, and the head too for the first. */
    List<String> asRow(boolean first) {
        String row = format(
                ROW,
                size(),
                figure(result, "mib_per_s"),
                figure(result, "ops_per_s"),
                latency("p50"),
                latency("p99"),
                latency("p999"),
                result.get("errors"));
        return first
                ? List.of(
                        title(""), format(ROW, "size", "MiB/s", "ops/s", "p50 us", "p99 us", "p999 us", "errors"), row)
                : List.of(row);
    }

    private String title(String size) {
        List<?> servers = result.get("to") instanceof List<?> list ? list : List.of();
        return format(
                "%s%s, concurrency %s%s, with %s over %s",
                result.get("test"),
                size,
                result.get("concurrency"),
                isPing() ? "" : ", check " + result.get("check"),
                servers.size() == 1 ? servers.get(0) : servers.size() + " servers",
                result.get("transport"));
    }

    private boolean isPing() {
        return number(result, "size") == 0;
    }

    private String size() {
        return Sizes.format((long) number(result, "size"));
    }

    private String throughput() {
        String bytes = number(result, "mib_per_s") == 0 ? "" : figure(result, "mib_per_s") + " MiB/s, ";
        return bytes + figure(result, "ops_per_s") + " ops/s";
    }

    private String latency(String key) {
        return figure(result.get("latency_us") instanceof Map<?, ?> latency ? latency : Map.of(), key);
    }

    private static String figure(Map<?, ?> map, String key) {
        double value = number(map, key);
        return format(value < 1 ? "%.3f" : "%.1f", value);
    }

    private static double number(Map<?, ?> map, String key) {
        return map.get(key) instanceof Number number ? number.doubleValue() : 0;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private static String format(String pattern, @Nullable Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}

package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import io.jlnet.test.bench.compare.Plan.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A plan's results, as Markdown and as a chart. */
final class Report {
    /** A target that has been measured. The rival is null where the target is a plain limit. */
    record Verdict(Target target, Series rival) {
        double ratio() {
            return rival == null ? target.ours().median() : target.ours().ratioTo(rival);
        }

        boolean holds() {
            return target.atLeast() ? ratio() >= target.factor() : ratio() <= target.factor();
        }
    }

    private static final int ROW = 22;
    private static final int AXIS = 620;
    private static final int PIXELS_PER_DOUBLING = 55;

    private final Plan plan;
    final List<Verdict> verdicts = new ArrayList<>();

    Report(Plan plan) {
        this.plan = plan;
        for (Target target : plan.targets) {
            Comparator<Series> order = Comparator.comparingDouble(Series::median);
            Optional<Series> best = target.rivals().stream()
                    .filter(rival -> !rival.values().isEmpty())
                    .max(target.atLeast() ? order : order.reversed());
            if (best.isPresent() || target.rivals().isEmpty()) {
                verdicts.add(new Verdict(target, best.orElse(null)));
            }
        }
    }

    String markdown() {
        StringBuilder text = new StringBuilder(
                "| Work | jlnet | Median (range) | Against | Median (range) | Ratio | Target | |\n|---|---|---|---|---|---|---|---|\n");
        for (Verdict verdict : verdicts) {
            Series ours = verdict.target.ours();
            Series rival = verdict.rival;
            String target = (verdict.target.atLeast() ? "≥ " : "≤ ") + number(verdict.target.factor());
            String against = rival == null
                    ? " | | "
                    : rival.who() + " | " + spread(rival) + " | " + format("%.2f", verdict.ratio());
            text.append(format(
                    "| %s | %s | %s | %s | %s | %s |\n",
                    ours.work(), ours.who(), spread(ours), against, target, verdict.holds() ? "holds" : "**missed**"));
        }
        plan.series.stream()
                .filter(each -> !each.values().isEmpty()
                        && verdicts.stream()
                                .noneMatch(verdict -> verdict.rival == each || verdict.target.ours() == each))
                .forEach(each ->
                        text.append(format("| %s | | | %s | %s | | | |\n", each.work(), each.who(), spread(each))));
        plan.skips.forEach(skip -> text.append("\nSkipped ").append(skip).append('\n'));
        return text.toString();
    }

    /** One bar for each comparison, to the right where jlnet is faster, on a logarithmic scale. */
    String svg() {
        List<Verdict> shown = verdicts.stream()
                .filter(verdict -> verdict.rival != null
                        && verdict.target.ours().who().startsWith("jlnet")
                        && !verdict.rival.who().matches("jlnet.*|an empty JVM"))
                .toList();
        int height = ROW * (shown.size() + 2);
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"900\" height=\"%d\" font-family=\"sans-serif\" font-size=\"13\">\n",
                height));
        svg.append("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
        svg.append(format(
                "<text x=\"%d\" y=\"16\" text-anchor=\"middle\" font-weight=\"bold\">jlnet's speed ÷ the rival's</text>\n",
                AXIS));
        int y = ROW;
        for (Verdict verdict : shown) {
            double speed = verdict.target.atLeast() ? verdict.ratio() : 1 / verdict.ratio();
            double length = PIXELS_PER_DOUBLING * Math.log(speed) / Math.log(2);
            y += ROW;
            svg.append(format(
                    "<text x=\"8\" y=\"%d\">%s: %s against %s</text>\n",
                    y, verdict.target.ours().work(), verdict.target.ours().who(), verdict.rival.who()));
            svg.append(format(
                    "<rect x=\"%.0f\" y=\"%d\" width=\"%.0f\" height=\"14\" fill=\"%s\"/>\n",
                    AXIS + Math.min(0, length), y - 12, Math.abs(length), speed >= 1 ? "#2b7bba" : "#d9822b"));
            svg.append(format("<text x=\"%.0f\" y=\"%d\">%.2f ×</text>\n", AXIS + Math.max(0, length) + 6, y, speed));
        }
        return svg.append(format("<path d=\"M%d %dV%d\" stroke=\"black\"/>\n</svg>\n", AXIS, ROW + 4, height - 8))
                .toString();
    }

    private static String spread(Series series) {
        return number(series.median()) + " " + series.unit() + " (" + number(Collections.min(series.values())) + "–"
                + number(Collections.max(series.values())) + ")";
    }

    private static String number(double value) {
        if (value >= 1e6) {
            return format("%.2f M", value / 1e6);
        }
        return value >= 100
                ? format("%,.0f", value)
                : format(value >= 10 ? "%.1f" : "%.2f", value).replaceFirst("\\.?0+$", "");
    }

    @SuppressWarnings("AnnotateFormatMethod") // Some patterns are chosen at run time.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}

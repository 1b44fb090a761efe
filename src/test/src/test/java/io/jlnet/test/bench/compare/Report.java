package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Row.Rival;
import io.jlnet.test.bench.compare.Row.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The results, as Markdown and as a chart. */
final class Report {
    /** A target that has been measured. */
    private record Line(Row row, Target target) {
        /** Each slice is divided by the rival's of the same turn. */
        Estimate estimate() {
            List<List<Double>> ours = values(target.ours(), target.figure());
            if (target.theirs() == null) {
                return Estimate.of(ours);
            }
            List<List<Double>> theirs = values(target.theirs(), target.figure());
            return Estimate.of(IntStream.range(0, Math.min(ours.size(), theirs.size()))
                    .mapToObj(round -> IntStream.range(0, ours.get(round).size())
                            .mapToObj(i ->
                                    ours.get(round).get(i) / theirs.get(round).get(i))
                            .toList())
                    .toList());
        }

        String verdict() {
            if (Double.isNaN(target.bound())) {
                return "";
            }
            Estimate estimate = estimate();
            boolean isSpeed = target.figure().isSpeed();
            Predicate<Double> meets = value -> isSpeed ? value >= target.bound() : value <= target.bound();
            boolean tooFew = !row.isOneShot
                    && target.ours().rounds.stream().mapToInt(List::size).sum() < Estimate.FEWEST;
            boolean holds = meets.test(estimate.low());
            return (isSpeed ? "≥ " : "≤ ") + number(target.bound()) + ", "
                    + (tooFew || holds != meets.test(estimate.high()) ? "*undecided*" : holds ? "held" : "**missed**");
        }

        String work() {
            return row.title
                    + (target.figure().name().isEmpty()
                            ? ""
                            : ", " + target.figure().name());
        }
    }

    private static final int ROW = 22;
    private static final int AXIS = 620;
    private static final int PIXELS_PER_DOUBLING = 55;

    private final List<Row> rows;
    private final List<Line> lines = new ArrayList<>();

    Report(List<Row> rows) {
        this.rows = rows;
        for (Row row : rows) {
            List<Target> shown = new ArrayList<>(row.targets);
            shown.removeIf(target -> target.ours().rounds.isEmpty()
                    || (target.theirs() != null && target.theirs().rounds.isEmpty()));
            for (Rival rival : row.rivals) {
                if (!rival.rounds.isEmpty()
                        && shown.stream()
                                .noneMatch(target -> target.theirs() == rival
                                        || (target.ours() == rival
                                                && (target.theirs() != null || target.figure() == row.figure)))) {
                    // sockperf has only a mean, and ib_send_lat only a median.
                    Map<String, Double> slice = rival.rounds.get(0).get(0);
                    Figure figure = row.figure == Figure.MEDIAN || row.figure == Figure.MEAN
                            ? slice.containsKey("p50_us") ? Figure.MEDIAN : Figure.MEAN
                            : row.figure;
                    shown.add(new Target(figure, rival, Double.NaN, null));
                }
            }
            shown.forEach(target -> lines.add(new Line(row, target)));
        }
    }

    String markdown() {
        StringBuilder text = new StringBuilder("""
                | Work | Ours | Against | Ratio (interval) | Target | CPU, ns a byte | CPU, µs a message |
                |---|---|---|---|---|---|---|
                """);
        for (Line line : lines) {
            Target target = line.target;
            Estimate estimate = line.estimate();
            String interval = " (" + number(estimate.low()) + "–" + number(estimate.high()) + ")";
            boolean alone = target.theirs() == null;
            text.append(format(
                    "| %s | %s | %s | %s | %s | %s | %s |\n",
                    line.work(),
                    describe(target.ours(), target.figure()) + (alone ? interval : ""),
                    alone ? "" : describe(target.theirs(), target.figure()),
                    alone ? "" : number(estimate.median()) + interval,
                    line.verdict(),
                    cpu(line, 1e9 / line.row.size),
                    cpu(line, 1e6)));
        }
        rows.forEach(row ->
                row.notes.stream().distinct().forEach(note -> text.append(format("\n- `%s`: %s", row.name, note))));
        return text.append('\n').toString();
    }

    private static String describe(Rival rival, Figure figure) {
        return rival.label + " " + number(Estimate.of(values(rival, figure)).median()) + " " + figure.unit();
    }

    /** Ours, and then theirs. */
    private static String cpu(Line line, double factor) {
        Figure each = new Figure("", "", false, slice -> factor * slice.get("cpu") / slice.get("ops"));
        List<String> cells = new ArrayList<>();
        for (Rival rival : Arrays.asList(line.target.ours(), line.target.theirs())) {
            if (rival != null && line.row.size > 0) {
                boolean known = rival.rounds.get(0).get(0).containsKey("cpu");
                cells.add(known ? number(Estimate.of(values(rival, each)).median()) : "–");
            }
        }
        return String.join("; ", cells);
    }

    private static List<List<Double>> values(Rival rival, Figure figure) {
        return rival.rounds.stream()
                .map(round -> round.stream().map(figure.reader()).toList())
                .toList();
    }

    /** One bar for each comparison with another program, to the right where jlnet is faster, on a logarithmic scale. */
    String svg() {
        List<Line> shown = lines.stream()
                .filter(line -> line.target.theirs() != null
                        && line.target.ours().label.startsWith("jlnet")
                        && !line.target.theirs().label.matches("jlnet.*|an empty JVM"))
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
        for (Line line : shown) {
            double ratio = line.estimate().median();
            double speed = line.target.figure().isSpeed() ? ratio : 1 / ratio;
            double length = PIXELS_PER_DOUBLING * Math.log(speed) / Math.log(2);
            y += ROW;
            svg.append(format(
                    "<text x=\"8\" y=\"%d\">%s: %s against %s</text>\n",
                    y, line.work(), line.target.ours().label, line.target.theirs().label));
            svg.append(format(
                    "<rect x=\"%.0f\" y=\"%d\" width=\"%.0f\" height=\"14\" fill=\"%s\"/>\n",
                    AXIS + Math.min(0, length), y - 12, Math.abs(length), speed >= 1 ? "#2b7bba" : "#d9822b"));
            svg.append(format("<text x=\"%.0f\" y=\"%d\">%.2f ×</text>\n", AXIS + Math.max(0, length) + 6, y, speed));
        }
        return svg.append(format("<path d=\"M%d %dV%d\" stroke=\"black\"/>\n</svg>\n", AXIS, ROW + 4, height - 8))
                .toString();
    }

    private static String number(double value) {
        if (value >= 1e6) {
            return format("%.2f M", value / 1e6);
        }
        return value >= 100
                ? format("%,.0f", value)
                : format(value >= 10 ? "%.1f" : value >= 0.1 ? "%.2f" : "%.3f", value)
                        .replaceFirst("\\.?0+$", "");
    }

    @SuppressWarnings("AnnotateFormatMethod") // Some patterns are chosen at run time.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}

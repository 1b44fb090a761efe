package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What to measure, and what to make of it. Each round runs every trial once, so that all meet the same drift. */
final class Plan {
    /** One run of one program. It records one or more figures. */
    @FunctionalInterface
    interface Trial {
        void run() throws IOException, InterruptedException;
    }

    record Series(String work, String who, String unit, List<Double> values) {
        double median() {
            return medianOf(values);
        }

        /** Returns the median of the rounds' own ratios, which a drift from one round to the next does not move. */
        double ratioTo(Series other) {
            return medianOf(IntStream.range(0, values.size())
                    .mapToObj(round -> values.get(round) / other.values.get(round))
                    .toList());
        }

        private static double medianOf(List<Double> values) {
            List<Double> sorted = values.stream().sorted().toList();
            return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
        }

        /** Records the number that a pattern's first group finds last in a program's output. */
        void take(String output, String pattern, double factor) throws IOException {
            values.add(factor * number(output, pattern));
        }

        /** Records the value of a line such as {@code key 1.5}, or of a key in JSON. */
        void take(String output, String key) throws IOException {
            take(output, "\\b" + key + "\"?:? *([-0-9.E]+)", 1);
        }
    }

    /** Ours must be at least, or at most, a factor of the best rival; with no rival named, the factor is the limit. */
    record Target(Series ours, boolean atLeast, double factor, List<Series> rivals) {}

    final int seconds;
    final List<Series> series = new ArrayList<>();
    final List<Target> targets = new ArrayList<>();
    final List<String> skips = new ArrayList<>();
    private final int rounds;
    private final List<Trial> trials = new ArrayList<>();

    Plan(int rounds, int seconds) {
        this.rounds = rounds;
        this.seconds = seconds;
    }

    Series series(String work, String who, String unit) {
        series.add(new Series(work, who, unit, new ArrayList<>()));
        return series.get(series.size() - 1);
    }

    void trial(Trial trial) {
        trials.add(trial);
    }

    void atLeast(Series ours, double factor, Series... rivals) {
        targets.add(new Target(ours, true, factor, List.of(rivals)));
    }

    void atMost(Series ours, double factor, Series... rivals) {
        targets.add(new Target(ours, false, factor, List.of(rivals)));
    }

    /** Runs the trials that have been added since the last call. */
    void measure(String group) throws IOException, InterruptedException {
        for (int round = 1; round <= rounds; round++) {
            System.err.println(group + ": round " + round + " of " + rounds);
            for (Trial trial : trials) {
                trial.run();
            }
        }
        trials.clear();
    }

    /** Lets the groups that were finished be reported after another has failed. */
    void dropUnfinished() {
        series.stream().filter(each -> each.values.size() < rounds).forEach(each -> each.values.clear());
        targets.removeIf(target -> target.ours.values.isEmpty());
    }

    static double number(String output, String pattern) throws IOException {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(output)
                .results()
                .map(found -> Double.parseDouble(found.group(1)))
                .reduce((first, second) -> second)
                .orElseThrow(() -> new IOException("no '" + pattern + "' in:\n" + output));
    }
}

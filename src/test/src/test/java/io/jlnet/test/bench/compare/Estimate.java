package io.jlnet.test.bench.compare;

import java.util.List;

/** A median and its interval. */
record Estimate(double median, double low, double high) {
    /** Fewer values than this have no 95% interval. */
    static final int FEWEST = 6;

    private static final double TAIL = 0.025;

    /**
     * Takes the values of each round. The interval is the sign test's, which assumes no distribution. It is widened to
     * hold the median of each round, since the slices of one start of a JVM are more alike than those of two.
     */
    static Estimate of(List<List<Double>> rounds) {
        double[] all = sorted(rounds.stream().flatMap(List::stream).toList());
        int beyond = beyond(all.length);
        double low = all[beyond];
        double high = all[all.length - 1 - beyond];
        for (List<Double> round : rounds) {
            low = Math.min(low, medianOf(sorted(round)));
            high = Math.max(high, medianOf(sorted(round)));
        }
        return new Estimate(medianOf(all), low, high);
    }

    /** Returns how many of the values lie beyond each end of the interval. */
    private static int beyond(int count) {
        double logChance = count * Math.log(0.5);
        double tail = Math.exp(logChance);
        int heads = 0;
        while (tail <= TAIL) {
            logChance += Math.log((double) (count - heads) / (heads + 1));
            tail += Math.exp(logChance);
            heads++;
        }
        return Math.max(0, heads - 1);
    }

    private static double[] sorted(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    }

    private static double medianOf(double[] sorted) {
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }
}

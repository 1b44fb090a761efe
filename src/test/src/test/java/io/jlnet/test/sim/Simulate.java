package io.jlnet.test.sim;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.BiFunction;

/** What {@code src/test/simulate} runs. */
public final class Simulate {
    private static final int MOST_FAILURES = 50;
    private static final int SEEDS_PER_REPORT = 5000;

    private Simulate() {}

    public static void main(String[] all) {
        boolean load = all.length > 0 && all[0].equals("--load");
        boolean shared = all.length > 0 && all[0].equals("--shared");
        boolean streams = all.length > 0 && all[0].equals("--streams");
        BiFunction<Long, PrintStream, Simulation.Result> kind = load
                ? LoadSimulation::run
                : shared ? Simulation::runShared : streams ? StreamSimulation::run : Simulation::run;
        String[] arguments = Arrays.copyOfRange(all, load || shared || streams ? 1 : 0, all.length);
        String line = String.join(" ", arguments);
        if (line.matches("--trace \\d{1,18}")) {
            Simulation.Result result = kind.apply(Long.parseLong(arguments[1]), System.out);
            System.out.println("trace hash " + Long.toHexString(result.traceHash()));
        } else if (line.matches("\\d{1,18}( \\d{1,18})?")) {
            long first = arguments.length > 1 ? Long.parseLong(arguments[1]) : 0;
            System.exit(sweep(kind, first, Long.parseLong(arguments[0])) ? 0 : 1);
        } else {
            System.err.println(
                    "usage: simulate [--load|--shared|--streams] COUNT [FIRST_SEED]\n       simulate [--load|--shared|--streams] --trace SEED");
            System.exit(2);
        }
    }

    private static boolean sweep(BiFunction<Long, PrintStream, Simulation.Result> kind, long first, long count) {
        EventCounts total = new EventCounts();
        long hash = 0;
        int failures = 0;
        long done = 0;
        for (; done < count && failures < MOST_FAILURES; done++) {
            if (done > 0 && done % SEEDS_PER_REPORT == 0) {
                System.out.println(done + " seeds so far, " + failures + " failed");
            }
            try {
                Simulation.Result result = kind.apply(first + done, null);
                total.add(result.counts());
                hash = 31 * hash + result.traceHash();
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
                failures++;
            }
        }
        System.out.println(total);
        System.out.println(done + " seeds from " + first + ", " + failures + " failed; hash " + Long.toHexString(hash));
        return failures == 0;
    }
}

package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Runs a {@link Cluster} for long, and fails if this process holds ever more. {@code Soak MINUTES FOLDER} */
public final class Soak {
    private Soak() {}

    public static void main(String[] args) {
        try {
            run(Duration.ofMinutes(Long.parseLong(args[0])), Path.of(args[1]));
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run(Duration length, Path folder) throws Exception {
        System.out.println("o2ib is on " + (RdmaEnds.areInMemory() ? "the in-memory verbs" : "a device"));
        Trend trend = new Trend();
        long start = System.nanoTime();
        try (Cluster cluster = new Cluster(new Journal(folder))) {
            Duration elapsed = Duration.ZERO;
            for (int round = 0; round < Trend.FEWEST_READINGS || elapsed.compareTo(length) < 0; round++) {
                cluster.round();
                Map<Gauge, Long> reading = cluster.rest();
                trend.add(reading);
                elapsed = Duration.ofNanos(System.nanoTime() - start);
                System.out.println(elapsed.toSeconds() + " s: " + reading + "; " + cluster);
            }
            System.out.println(trend);
            assertThat(trend.growing()).as("what grows").isEmpty();
            cluster.finish();
        }
        System.out.println("Nothing grows.");
    }
}

package io.jlnet.test.reliability;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;

/** A {@link Station} that obeys a {@link Remote}, and ends with its input. {@code StationMain NID PORT JOURNAL} */
public final class StationMain {
    static final String ANSWER = "answer: ";

    private StationMain() {}

    public static void main(String[] args) {
        try {
            Node node =
                    Station.onTcp(Nid.parse(args[0]), Integer.parseInt(args[1])).start();
            Station station = new Station(node, new Journal(Path.of(args[2])));
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line; (line = input.readLine()) != null; ) {
                System.out.println(ANSWER + obey(station, line.split(" ", -1)));
            }
        } catch (IOException | RuntimeException | AssertionError e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static String obey(Station station, String[] words) throws IOException {
        switch (words[0]) {
            case "call" -> {
                station.addLanes(Nid.parse(words[1]), Duration.parse(words[2]));
                station.run(Duration.parse(words[3]));
            }
            case "run" -> station.run(Duration.parse(words[1]));
            case "progress" -> station.awaitProgress();
            case "rest" -> station.rest();
            case "idle" -> station.awaitIdle();
            case "whole-pool" -> station.assertPoolIsWhole();
            case "gauges" -> {
                return Gauge.read().values().stream().map(String::valueOf).collect(Collectors.joining(" "));
            }
            case "serving" -> {
                return String.valueOf(station.serving());
            }
            case "failures" -> {
                return String.valueOf(station.failures());
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return "";
    }
}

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

/** A {@link LoadNode} that obeys a {@link Remote}, and ends with its input. {@code LoadNodeMain NID PORT JOURNAL} */
public final class LoadNodeMain {
    static final String ANSWER = "answer: ";

    private LoadNodeMain() {}

    public static void main(String[] args) {
        try {
            Node node = LoadNode.onTcp(Nid.parse(args[0]), Integer.parseInt(args[1]))
                    .start();
            LoadNode loadNode = new LoadNode(node, new Journal(Path.of(args[2])));
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line; (line = input.readLine()) != null; ) {
                System.out.println(ANSWER + obey(loadNode, line.split(" ", -1)));
            }
        } catch (IOException | RuntimeException | AssertionError e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static String obey(LoadNode loadNode, String[] words) throws IOException {
        switch (words[0]) {
            case "call" -> {
                loadNode.addLanes(Nid.parse(words[1]), Duration.parse(words[2]));
                loadNode.run(Duration.parse(words[3]));
            }
            case "run" -> loadNode.run(Duration.parse(words[1]));
            case "progress" -> loadNode.awaitProgress();
            case "rest" -> loadNode.rest();
            case "idle" -> loadNode.awaitIdle();
            case "whole-pool" -> loadNode.assertPoolIsWhole();
            case "gauges" -> {
                return Gauge.read().values().stream().map(String::valueOf).collect(Collectors.joining(" "));
            }
            case "serving" -> {
                return String.valueOf(loadNode.serving());
            }
            case "failures" -> {
                return String.valueOf(loadNode.failures());
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return "";
    }
}

package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Nid;
import io.jlnet.test.embed.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link LoadNodeMain} or a {@link PeersMain} in a process of its own. */
final class Remote implements AutoCloseable {
    private static final String ENDED = "the process ended";

    final Nid nid;
    private final Process process;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

    private Remote(Class<?> main, String heap, Nid nid, int port, Journal journal, int count) throws IOException {
        this.nid = nid;
        this.process = Jvm.start(
                "-Xmn16m",
                "-Xmx" + heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:MarkSweepAlwaysCompactCount=1",
                "-XX:-UsePerfData",
                main.getName(),
                nid.toString(),
                String.valueOf(port),
                journal.folder.toString(),
                String.valueOf(count));
        Thread reader = new Thread(this::readAnswers, "node " + nid);
        reader.setDaemon(true);
        reader.start();
    }

    /** Returns once the node listens. */
    static Remote loadNode(Nid nid, int port, Journal journal) throws IOException, InterruptedException {
        Remote loadNode = new Remote(LoadNodeMain.class, "256m", nid, port, journal, 1);
        loadNode.ask("serving");
        return loadNode;
    }

    static Remote peersOf(Nid server, int port, Journal journal, int count) throws IOException {
        return new Remote(PeersMain.class, "1500m", server, port, journal, count);
    }

    private void readAnswers() {
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line; (line = output.readLine()) != null; ) {
                if (line.startsWith(LoadNodeMain.ANSWER)) {
                    answers.add(line.substring(LoadNodeMain.ANSWER.length()));
                } else {
                    System.out.println(nid + ": " + line);
                }
            }
        } catch (IOException e) {
            // Killed.
        }
        answers.add(ENDED);
    }

    String ask(Object... words) throws IOException, InterruptedException {
        String command = Stream.of(words).map(String::valueOf).collect(Collectors.joining(" "));
        process.getOutputStream().write((command + "\n").getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
        String answer = answers.poll(3, TimeUnit.MINUTES);
        assertThat(answer)
                .as("the answer of %s to '%s'", nid, command)
                .isNotNull()
                .isNotEqualTo(ENDED);
        return answer;
    }

    long count(String what) throws IOException, InterruptedException {
        return Long.parseLong(ask(what));
    }

    Map<Gauge, Long> gauges() throws IOException, InterruptedException {
        String[] values = ask("gauges").split(" ", -1);
        Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
        for (Gauge gauge : Gauge.values()) {
            gauges.put(gauge, Long.parseLong(values[gauges.size()]));
        }
        return gauges;
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
        kill.destroy();
    }

    /** Sends SIGKILL, and waits for the end. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

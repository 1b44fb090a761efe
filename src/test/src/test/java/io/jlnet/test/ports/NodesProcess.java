package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A JVM that runs {@link NodesMain}. */
final class NodesProcess {
    private final Process process;
    private final PrintStream commands;

    NodesProcess(ProcessBuilder prefix) throws IOException {
        prefix.command()
                .addAll(List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx512m",
                        "-XX:MaxDirectMemorySize=2g",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NodesMain.class.getName()));
        process = prefix.redirectErrorStream(true).start();
        commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
    }

    /** Returns the answer to a command. */
    String ask(String command) {
        commands.println(command);
        List<String> log = new ArrayList<>();
        try {
            for (String line;
                    (line = process.inputReader(StandardCharsets.UTF_8).readLine()) != null; ) {
                if (line.startsWith(NodesMain.ANSWER)) {
                    return line.substring(NodesMain.ANSWER.length());
                }
                log.add(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("the process ended at '" + command + "':\n" + String.join("\n", log));
    }

    /** As {@link #ask}, for a command that must succeed. */
    String run(String command) {
        String answer = ask(command);
        assertThat(answer).as(command).doesNotStartWith("failed");
        return answer;
    }

    /** Sends SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }
}

package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a class of this build in a JVM of its own, with a heap of 128 MiB. */
public final class Jvm {
    private Jvm() {}

    public static Process start(String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-cp",
                System.getProperty("java.class.path"));
        builder.command().addAll(List.of(words));
        return builder.redirectErrorStream(true).start();
    }

    /** Returns what it printed. */
    public static String run(int status, String... words) throws Exception {
        Process process = start(words);
        try {
            CompletableFuture<Process> unused = process.onExit()
                    .orTimeout(5, TimeUnit.MINUTES)
                    .whenComplete((ended, late) -> process.toHandle().destroyForcibly());
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(output).isEqualTo(status);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}

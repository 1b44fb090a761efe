package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a class of this build in a JVM of its own, with a heap of 128 MiB. */
public final class Jvm {
    private Jvm() {}

    public static Process start(String... words) throws IOException {
        return start(Path.of(System.getProperty("java.home")), words);
    }

    private static Process start(Path home, String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                home.resolve("bin/java").toString(), "-Xmx128m", "-cp", System.getProperty("java.class.path"));
        builder.command().addAll(List.of(words));
        return builder.redirectErrorStream(true).start();
    }

    /** Returns what it printed. */
    public static String run(int status, String... words) throws Exception {
        return await(start(words), status);
    }

    /** As {@link #run}, on a release of Java under /usr/lib/jvm. Skips the test if there is none. */
    public static String runOn(int release, int status, String... words) throws Exception {
        Path folder = Path.of("/usr/lib/jvm");
        try (Stream<Path> homes = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            Optional<Path> home = homes.filter(each -> isRelease(each, release)).findFirst();
            assumeTrue(home.isPresent(), "there is no JDK " + release + " under " + folder);
            return await(start(home.get(), words), status);
        }
    }

    private static boolean isRelease(Path home, int release) {
        try (Stream<String> lines = Files.lines(home.resolve("release"))) {
            return lines.anyMatch(line -> line.matches("JAVA_VERSION=\"" + release + "[.\"].*"));
        } catch (IOException noJdk) {
            return false;
        }
    }

    private static String await(Process process, int status) throws Exception {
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

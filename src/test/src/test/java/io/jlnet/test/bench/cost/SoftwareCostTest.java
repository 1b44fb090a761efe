package io.jlnet.test.bench.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.shim.internal.ShimFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the figures that do not depend on speed. */
@Tag("slow")
class SoftwareCostTest {
    @Test
    void theRealShimPathAllocatesNothingBatchesItsCallsAndPinsLittle(@TempDir Path folder) throws Exception {
        assumeTrue(hasShim(), "this build has no shim");
        run(new ProcessBuilder("make", "-s", "-C", "null-verbs"), folder);
        ProcessBuilder program = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SoftwareCost.class.getName(),
                "0.1");
        program.environment().put("LD_LIBRARY_PATH", "target/null-verbs");

        Map<String, Double> figures = new LinkedHashMap<>();
        for (String line : run(program, folder)) {
            String[] words = line.split(" ", 2);
            figures.put(words[0], Double.valueOf(words[1]));
        }

        assertThat(figures.keySet())
                .containsExactly(
                        "small_messages_per_s",
                        "small_puts_per_s",
                        "bytes_per_message",
                        "bulk_core_percent",
                        "native_calls_per_message",
                        "idle_connection_pinned_kib");
        assertThat(figures.get("bytes_per_message")).isLessThan(0.1);
        assertThat(figures.get("native_calls_per_message")).isPositive().isLessThanOrEqualTo(0.25);
        assertThat(figures.get("idle_connection_pinned_kib")).isPositive().isLessThanOrEqualTo(256);
    }

    private static boolean hasShim() {
        try {
            ShimFile.find().close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static List<String> run(ProcessBuilder command, Path folder) throws Exception {
        Path out = folder.resolve("out");
        Path errors = folder.resolve("errors");
        Process process = command.redirectOutput(out.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(out);
    }
}

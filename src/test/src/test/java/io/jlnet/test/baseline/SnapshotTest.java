package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.text.JsonReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The doctor's snapshots: a stored one, of a made-up host with some faults, and a fresh one. */
class SnapshotTest {
    static final Path STORED = Path.of("src/test/resources/io/jlnet/test/baseline/snapshot-1.json");

    @TempDir
    Path folder;

    @Test
    void theStoredOneSaysWhatItSaid() throws IOException {
        String report =
                Printed.by(folder.resolve("none"), "doctor --from " + STORED).out();
        List<String> lines = new ArrayList<>();
        Printed.walk(report, (path, value) -> {
            if (path.startsWith(".interfaces")) {
                lines.add(path + " = " + value);
            }
        });
        for (Object each : (List<?>) JsonReader.read(report).get("findings")) {
            lines.add("finding: " + ((Map<?, ?>) each).get("severity") + " " + ((Map<?, ?>) each).get("cause"));
        }
        Baseline.STORED.check("snapshot-1.txt", lines);
    }

    @Test
    void aFreshOneHasTheSameFormatAndVersion() throws IOException {
        Path fresh = folder.resolve("fresh");
        Printed.by(folder.resolve("none"), "doctor --net tcp --save " + fresh);
        assertThat(Files.readAllLines(fresh))
                .first()
                .isEqualTo(Files.readAllLines(STORED).get(0));
    }
}

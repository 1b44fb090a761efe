package io.jlnet.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.fuzz.Work;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotFileTest {
    @TempDir
    Path folder;

    @Test
    void aFileComesBackAsItWasWrittenEvenThroughWindows() throws IOException {
        String sample = MadeUpHostTest.sample();
        Path file = Files.writeString(folder.resolve("host.json"), "\uFEFF" + sample.replace("\n", "\r\n"));
        SnapshotFile.write(SnapshotFile.read(file), file);
        assertThat(Files.readString(file)).isEqualTo(sample);
        assertThat(folder.toFile().list()).containsExactly("host.json");
    }

    @Test
    void aBadFileIsRefusedByName() throws IOException {
        String sample = MadeUpHostTest.sample();
        Map<String, String> bad = Map.of(
                "version 2", sample.replace("\"version\": 1", "\"version\": 2"),
                "cut short", sample.substring(0, 20),
                "doctor --save", "{\"version\": 1}",
                "process/accept_port", sample.replace("\"988\"", "988"),
                "8 MiB", " ".repeat(SnapshotFile.MAX_BYTES + 1));
        for (var each : bad.entrySet()) {
            Path file = Files.writeString(folder.resolve("bad.json"), each.getValue());
            assertThatThrownBy(() -> SnapshotFile.read(file))
                    .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                    .hasMessageContainingAll("bad.json", each.getKey());
        }
        assertThatThrownBy(() -> SnapshotFile.read(folder.resolve("absent")))
                .hasCauseInstanceOf(NoSuchFileException.class);
    }

    /** Each finding of these speaks of the other interfaces. */
    @ParameterizedTest
    @ValueSource(
            strings = {"state=up addresses=192.0.2.9/24", "state=up driver=mlx5_core", "state=no-carrier rdma=mlx5_1/1"
            })
    void aThousandInterfacesAreJudgedWithoutSurveyingTheHostForEach(String facts) throws Exception {
        Map<String, String> many = new HashMap<>(Map.of("asked/net", facts.contains("addresses") ? "tcp" : "o2ib"));
        for (int i = 0; i < 1000; i++) {
            for (String fact : facts.split(" ", -1)) {
                many.put("net/vf" + i + "/" + fact.split("=", 2)[0], fact.split("=", 2)[1]);
            }
        }
        Snapshot host = SnapshotFile.fromText(MadeUpHostTest.sample()).with(many);
        assertThat(Work.bounded(() -> new HostDiagnosis(host).findings())).isNotEmpty();
    }
}

package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The keeping of the files itself. */
class BaselineTest {
    @TempDir
    Path folder;

    private Baseline checking;
    private Baseline recording;

    @BeforeEach
    void recordTwoLines() throws IOException {
        checking = new Baseline(folder, false);
        recording = new Baseline(folder, true);
        recording.check("f", List.of("c", "a"));
    }

    @Test
    void anAdditionFailsUntilItIsRecorded() throws IOException {
        List<String> more = List.of("a", "b", "c");
        assertThatThrownBy(() -> checking.check("f", more)).hasMessageEndingWith("-Dbaseline.record=true:\nb");
        assertThatThrownBy(() -> checking.check("missing", more)).hasMessageContaining("-Dbaseline.record");
        recording.check("f", more);
        checking.check("f", more);
        assertThat(folder.resolve("f")).hasContent("a\nb\nc\n");
    }

    @Test
    void aBreakIsNeverRecorded() {
        assertThatThrownBy(() -> recording.check("f", List.of("a", "d"))).hasMessageEndingWith("- c\n+ d");
        assertThatThrownBy(() -> recording.check("f", List.of("a", "b", "c"), (added, recorded) -> true))
                .hasMessageContaining("additions break");
        assertThat(folder.resolve("f")).hasContent("a\nc\n");
    }

    @Test
    void aNewSampleIsStoredBesideTheOld() throws IOException {
        recording.samples("s", ".txt", "old");
        assertThatThrownBy(() -> checking.samples("s", ".txt", "new")).hasMessageContaining("s-2.txt");
        recording.samples("s", ".txt", "new");
        assertThat(checking.samples("s", ".txt", "new")).containsExactly("old", "new");
    }
}

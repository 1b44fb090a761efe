package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockFileTest {
    @TempDir
    Path folder;

    @Test
    void oneHoldsItAtATimeAndNoFileStays() throws Exception {
        Path socket = folder.resolve("s");
        LockFile first = LockFile.take(socket, ".lock", Duration.ofSeconds(5));
        assertThatThrownBy(() -> LockFile.take(socket, ".lock", Duration.ofMillis(50)))
                .hasFieldOrPropertyWithValue("reason", Reason.TIMED_OUT);
        first.close();
        LockFile.take(socket, ".lock", Duration.ofSeconds(5)).close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void leavesAnotherFileOrALinkOfThatNameAlone() throws Exception {
        Path notes = Files.writeString(folder.resolve("s.lock"), "notes");
        Files.createSymbolicLink(folder.resolve("t.lock"), folder.resolve("target"));
        assertThatThrownBy(() -> LockFile.take(folder.resolve("s"), ".lock", Duration.ofSeconds(5)))
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                .hasMessageContaining(notes.toString());
        assertThatThrownBy(() -> LockFile.take(folder.resolve("t"), ".lock", Duration.ofSeconds(5)))
                .isInstanceOf(IOException.class);
        assertThat(notes).hasContent("notes");
        assertThat(folder.resolve("target")).doesNotExist();
    }
}

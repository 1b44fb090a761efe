package io.jlnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageSizeTest {
    @TempDir
    Path process;

    @Test
    void agreesWithTheSystem() throws Exception {
        byte[] said = new ProcessBuilder("getconf", "PAGESIZE")
                .start()
                .getInputStream()
                .readAllBytes();
        int expected = Integer.parseInt(new String(said, StandardCharsets.US_ASCII).strip());
        assertThat(new LinuxHost().pageSize()).isEqualTo(expected);
    }

    @Test
    void readsTheAuxiliaryVector() throws Exception {
        ByteBuffer vector = ByteBuffer.allocate(64).order(ByteOrder.nativeOrder());
        vector.asLongBuffer().put(new long[] {16, 6, 4096, 4096, 6, 65_536});
        Files.write(process.resolve("auxv"), vector.array());
        assertThat(PageSize.read(process)).isEqualTo(65_536);
    }

    @Test
    void withoutThatReadsTheMappingsAndSkipsAHeapOnHugePages() throws Exception {
        Files.writeString(process.resolve("smaps"), """
                Size:            1048576 kB
                KernelPageSize:   524288 kB
                Size:                128 kB
                KernelPageSize:       64 kB
                """);
        assertThat(PageSize.read(process)).isEqualTo(65_536);
    }

    @Test
    void withoutProcTakesTheSmallestSize() {
        assertThat(PageSize.read(process)).isEqualTo(4096);
    }
}

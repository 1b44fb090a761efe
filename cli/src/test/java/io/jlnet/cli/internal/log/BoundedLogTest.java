package io.jlnet.cli.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundedLogTest {
    @Test
    void keepsTheNewestWholeLines(@TempDir Path folder) throws Exception {
        Path path = Files.createFile(folder.resolve("log"));
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            BoundedLog log = new BoundedLog(file, 1000);
            log.accept("x".repeat(5000));
            for (int i = 1000; i < 2000; i++) {
                assertThat(file.size()).isLessThanOrEqualTo(1000);
                log.accept("line " + i);
            }
        }
        assertThat(Files.readAllLines(path))
                .hasSizeGreaterThan(45)
                .isSorted()
                .allMatch(line -> line.matches("line 1..."))
                .endsWith("line 1999");
    }
}

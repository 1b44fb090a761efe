package io.jlnet.test.embed;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.example.BlockStore;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The example as a program, with a file far larger than its heap. */
@Tag("slow")
@Timeout(600)
class LargeFileTest {
    private static final long LENGTH = 3L << 30;
    private static final String MAIN = BlockStore.class.getName();

    @Test
    void threeGibibytesGoInAndComeOutOverTcp(@TempDir Path folder) throws Exception {
        assumeTrue(Files.getFileStore(folder).getUsableSpace() > 7L << 30, "needs 7 GiB free in " + folder);
        Path file = folder.resolve("file");
        fill(file);
        long sum = checksum(file);
        String at =
                LoopbackNodes.freshNid().withPort(new LoopbackNodes().port()).toString();
        Process server = Jvm.start(MAIN, at, "serve", folder.resolve("store").toString());
        try {
            assertThat(server.inputReader(StandardCharsets.UTF_8).lines().anyMatch(line -> line.startsWith("serving")))
                    .isTrue();
            Jvm.run(0, MAIN, at, "put", file.toString(), "big");
            Files.delete(file);
            assertThat(Jvm.run(0, MAIN, at, "stat", "big").lines()).contains("" + LENGTH);
            Jvm.run(0, MAIN, at, "get", "big", file.toString());
            assertThat(Jvm.run(1, MAIN, at, "stat", "absent")).contains("stat failed", "absent");
            server.toHandle().destroy();
            assertThat(server.waitFor(30, TimeUnit.SECONDS)).isTrue();
        } finally {
            server.destroyForcibly();
        }
        assertThat(file).hasSize(LENGTH);
        assertThat(checksum(file)).isEqualTo(sum);
    }

    /** Each page holds its own offset, so one in the wrong place shows. */
    private static void fill(Path path) throws IOException {
        ByteBuffer chunk = ByteBuffer.wrap(Bytes.pattern(1 << 20, 1));
        try (FileChannel file = FileChannel.open(path, CREATE, WRITE)) {
            for (long at = 0; at < LENGTH; at += chunk.capacity()) {
                for (int page = 0; page < chunk.capacity(); page += 4096) {
                    chunk.putLong(page, at + page);
                }
                for (chunk.clear(); chunk.hasRemaining(); ) {
                    file.write(chunk);
                }
            }
        }
    }

    private static long checksum(Path path) throws IOException {
        CRC32C sum = new CRC32C();
        ByteBuffer chunk = ByteBuffer.allocateDirect(1 << 20);
        try (FileChannel file = FileChannel.open(path)) {
            while (file.read(chunk.clear()) >= 0) {
                sum.update(chunk.flip());
            }
        }
        return sum.getValue();
    }
}

package io.jlnet.cli.internal.doctor.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.host.checks.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is read of a host, from a made-up root folder. */
class KernelSurveyTest {
    @TempDir
    Path root;

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        return Files.writeString(root.resolve(file), text);
    }

    private Map<String, String> survey() {
        List<String> programs = List.of(root + "/first", root + "/second");
        return new KernelSurvey(new KernelFacts(root, programs, new BoundedReads(Duration.ofMinutes(1)))).take();
    }

    /** echo stands for a compiled lnetctl. */
    private void installLnetctl() throws IOException {
        write("dev/lnet", "");
        Files.createSymbolicLink(
                Files.createDirectory(root.resolve("second")).resolve("lnetctl"), Path.of("/bin/echo"));
    }

    /** As debugfs does, it gives one row for each read, and fails if the row does not fit or the table has changed. */
    private static InputStream table(String row, int rows, boolean changes) {
        return new InputStream() {
            private int left = rows;

            @Override
            public int read() throws IOException {
                throw new IOException("Invalid argument");
            }

            @Override
            public int read(byte[] into, int at, int room) throws IOException {
                if (room < row.length() || (changes && left < rows)) {
                    throw new IOException(changes ? "Stale file handle" : "Invalid argument");
                }
                System.arraycopy(row.getBytes(StandardCharsets.UTF_8), 0, into, at, row.length());
                return left-- > 0 ? row.length() : -1;
            }
        };
    }

    @Test
    void aTableOfThousandsOfPeersIsReadWholeEvenIfItChanges() throws Exception {
        String row = "10.77.0.2@o2ib              1    up    -1     8     8     4     8     2 0\n";
        int[] opened = {0};
        assertThat(BoundedReads.table(() -> table(row, 5000, opened[0]++ == 0), 1 << 20))
                .isEqualTo(new BoundedReads.Text(row.repeat(5000), false));
        assertThat(BoundedReads.table(() -> table(row, 5000, false), 2 * row.length() + 1))
                .isEqualTo(new BoundedReads.Text(row.repeat(2), true));
        assertThatThrownBy(() -> BoundedReads.table(() -> table(row, 9, true), 1 << 20))
                .hasMessageContaining("Stale");
    }

    @Test
    void onlyTheConnectionsOfPeersInTheLogAreKept() {
        Snapshot host = new Snapshot(Map.of("lnet/log", "[1.0] LNet: Timed out tx for 10.0.0.2@tcp: 5 seconds"));
        var complaints = new KernelLog(new KernelLnet(host)).all(Pattern.compile("Timed"));
        var listing =
                new BoundedReads.Text("12345-10.0.0.12@tcp I\n12345-10.0.0.2@tcp I\n12345-10.0.0.2@tcp O\n", false);
        assertThat(StateSurvey.about(complaints, listing).text()).isEqualTo("12345-10.0.0.2@tcp I\n");
    }

    @Test
    void aHostWithoutLustreHasNoFacts() throws IOException {
        write("etc/lnet.conf", "net:");
        assertThat(survey()).isEmpty();
    }

    @Test
    void anLnetctlThatIsAScriptIsPassedOver() throws IOException {
        write("sys/module/lnet/initstate", "live");
        assertThat(write("first/lnetctl", "#!/bin/sh\necho jlnet").toFile().setExecutable(true))
                .isTrue();
        installLnetctl();
        assertThat(survey()).containsEntry("lnet/lnetctl/net", "net show -v 4\n");
    }

    @Test
    void lnetctlIsNotRunUnlessTheModuleIsLive() throws IOException {
        installLnetctl();
        write("sys/module/lnet/initstate", "going");
        assertThat(survey().keySet()).isNotEmpty().noneMatch(key -> key.contains("lnetctl"));
    }

    @Test
    void aLongTableIsCutAtALine() throws IOException {
        write("sys/module/lnet/initstate", "live");
        write("sys/kernel/debug/lnet/nis", "nid\n0@lo\n");
        write("sys/kernel/debug/lnet/routes", "tcp1 1 0 up 10.0.0.1@tcp\n".repeat(11_000));
        Map<String, String> facts = survey();
        assertThat(facts).containsKey("lnet/cut/debugfs/routes");
        assertThat(facts.get("lnet/debugfs/routes")).endsWith("@tcp\n").hasSizeLessThanOrEqualTo(256 << 10);
    }

    @Test
    void nothingUnrelatedIsKept() throws IOException {
        write("sys/module/lnet/initstate", "live");
        write("etc/lnet.conf", "# secret\nnet: # secret\n");
        write("proc/mounts", "/dev/secret / ext4 rw 0 0\n10.0.0.1@tcp:/fs /fs lustre skpath=secret 0 0\n");
        assertThat(survey().toString()).contains("10.0.0.1@tcp:/fs", "net:").doesNotContain("secret");
        assertThat(ConfigSurvey.select(
                        "options iscsi key=\\\n secret\noptions lnet \\\n networks=tcp\ninstall lnet a secret"))
                .isEqualTo("\n\noptions lnet \\\n networks=tcp");
        String log = "<6>[  1.000000] audit: secret LNet: x\n<3>[  2.500000] [  T77] LNetError: ours\n";
        assertThat(LogSurvey.select(new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)))
                        .text())
                .isEqualTo("[  2.500000] LNetError: ours\n");
    }

    @Test
    void aProgramThatBlocksIsGivenUp() {
        assertThatThrownBy(() -> new BoundedReads(Duration.ofMillis(20)).program(List.of("sleep", "600"), 100))
                .isInstanceOf(BoundedReads.NoAnswer.class);
    }
}

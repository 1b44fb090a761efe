package io.jlnet.cli.internal.doctor.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

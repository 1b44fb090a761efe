package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Two hosts for one test: this one is 10.9.0.1 on {@code a0}, and the peer 10.9.0.2 on {@code b0}. They share a /run
 * and a pid namespace of their own, so whatever the test starts ends with it. /sys stays the real machine's.
 *
 * <p>In a script, {@code jlnetctl} is the built jar; {@code peer COMMAND} runs on the peer, {@code nobody COMMAND}
 * without privilege, and {@code nodes} lists the pids of the Java processes, oldest first.
 */
final class Sandbox implements BeforeEachCallback, AfterEachCallback {
    private static final Path BUILD =
            Path.of("../../cli/target").toAbsolutePath().normalize();
    private static final String SET_UP = """
            set -e
            exec 3<"$1"
            mount -t tmpfs -o mode=755 none /run
            mkdir -p /run/bin /run/build /run/user
            mount --no-canonicalize --bind /proc/$$/fd/3 /run/build
            install -d -m 700 -o 65534 /run/user/65534
            tool() { printf '#!/bin/sh\\n%s\\n' "$2" >"/run/bin/$1"; chmod 755 "/run/bin/$1"; }
            tool jlnetctl 'exec "$JAVA_HOME/bin/java" $JLNET_JAVA_OPTS -jar /run/build/jlnetctl.jar "$@"'
            tool peer 'exec nsenter --net=/run/netns/peer "$@"'
            tool nobody 'XDG_RUNTIME_DIR=/run/user/65534 exec setpriv --reuid 65534 --regid 65534 --clear-groups "$@"'
            tool nodes 'grep -als "^$JAVA_HOME/bin/java" /proc/[0-9]*/cmdline | cut -d/ -f3 | sort -n'
            ip netns add peer
            # Linux reports a carrier up to a second late if both ends of a pair have one index. Moving an end keeps
            # the indexes apart, also for later pairs.
            ip link add a0 type veth peer name b0
            ip link set b0 netns peer
            ip address add 10.9.0.1/24 dev a0
            ip -n peer address add 10.9.0.2/24 dev b0
            for name in lo a0; do ip link set $name up; done
            for name in lo b0; do ip -n peer link set $name up; done
            for try in $(seq 100); do
              ip link show a0 | grep -q 'state UP' && ip -n peer link show b0 | grep -q 'state UP' && break
              sleep 0.05
            done
            echo ready
            read -r line
            """;

    private Process holder;
    private Path scratch;

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        assumeTrue(Files.exists(BUILD.resolve("jlnetctl.jar")), "needs the built jar: run mvn verify");
        scratch = Files.createTempDirectory("jlnet-sandbox");
        Output probe = finish(new ProcessBuilder(
                "sh", "-c", "unshare --net --mount --pid --fork --mount-proc ip link add type veth"));
        assumeTrue(probe.status() == 0, "needs root, unshare, ip and veth to make network namespaces: " + probe.err());
        holder = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "--pid",
                        "--fork",
                        "--mount-proc",
                        "--kill-child",
                        "bash",
                        "-c",
                        SET_UP,
                        "sandbox",
                        BUILD.toString())
                .redirectErrorStream(true)
                .start();
        BufferedReader output = holder.inputReader(StandardCharsets.UTF_8);
        assertThat(output.readLine()).isEqualTo("ready");
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        if (holder != null) {
            holder.getOutputStream().close();
            assertThat(holder.waitFor(20, TimeUnit.SECONDS))
                    .as("the sandbox ended")
                    .isTrue();
        }
        if (scratch != null) {
            Files.deleteIfExists(scratch.resolve("out"));
            Files.deleteIfExists(scratch.resolve("err"));
            Files.delete(scratch);
        }
    }

    /** Runs a shell script, which stops at its first failure. The arguments become {@code $1} and so on. */
    Output sh(String script, String... arguments) throws Exception {
        String namespaces = "/proc/" + holder.pid() + "/ns/";
        List<String> command = new ArrayList<>(List.of(
                // A run that was started in the background inherits an ignored SIGINT.
                "env",
                "--default-signal=INT",
                "nsenter",
                "--net=" + namespaces + "net",
                "--mount=" + namespaces + "mnt",
                "--pid=" + namespaces + "pid_for_children",
                "bash",
                "-ec",
                script,
                "test"));
        command.addAll(List.of(arguments));
        return finish(new ProcessBuilder(command));
    }

    private Output finish(ProcessBuilder builder) throws Exception {
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("PATH", "/run/bin:/usr/sbin:/usr/bin:/sbin:/bin");
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("JLNET_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData");
        Path out = scratch.resolve("out");
        Path err = scratch.resolve("err");
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            assertThat(process.waitFor(60, TimeUnit.SECONDS))
                    .as("%s ended", builder.command())
                    .isTrue();
            return new Output(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}

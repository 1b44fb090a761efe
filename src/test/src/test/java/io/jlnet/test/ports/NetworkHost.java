package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A network namespace, which ends with this JVM at the latest. */
final class NetworkHost implements AutoCloseable {
    private final Process holder;
    private final List<NodesProcess> processes = new ArrayList<>();

    NetworkHost() throws IOException {
        holder = new ProcessBuilder(
                        "sh", "-c", "exec unshare --net sh -ec 'ip link set lo up; nft list tables; echo ready; cat'")
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader(StandardCharsets.UTF_8).readLine();
        assumeTrue("ready".equals(answer), "needs root, unshare, ip and nft to make network namespaces: " + answer);
    }

    /** Joins two hosts with a cable, whose ends both have this name. */
    void connect(String name, String address, NetworkHost other, String otherAddress) throws Exception {
        sh("ip link add " + name + " type veth peer name " + name + " netns " + other.holder.pid());
        String up = "ip address add %s dev " + name + "; ip link set " + name + " up";
        sh(up.formatted(address));
        other.sh(up.formatted(otherAddress));
        String wait = "for try in $(seq 200); do ip link show %s | grep -q 'state UP' && break; sleep 0.05; done";
        sh(wait.formatted(name));
        other.sh(wait.formatted(name));
    }

    String sh(String script) throws Exception {
        Process process = command("sh", "-ec", script).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as("%s: %s", script, output).isZero();
        return output;
    }

    /** An ordinary user's process keeps the right to read files, since the class path may be in root's home. */
    NodesProcess startProcess(boolean asRoot) throws IOException {
        ProcessBuilder builder = asRoot
                ? command()
                : command(
                        "setpriv",
                        "--reuid=65534",
                        "--regid=65534",
                        "--clear-groups",
                        "--inh-caps=+dac_read_search",
                        "--ambient-caps=+dac_read_search");
        NodesProcess process = new NodesProcess(builder);
        processes.add(process);
        return process;
    }

    private ProcessBuilder command(String... words) {
        ProcessBuilder builder = new ProcessBuilder("nsenter", "--net=/proc/" + holder.pid() + "/ns/net");
        builder.command().addAll(List.of(words));
        return builder;
    }

    @Override
    public void close() {
        processes.forEach(NodesProcess::kill);
        holder.destroyForcibly();
    }
}

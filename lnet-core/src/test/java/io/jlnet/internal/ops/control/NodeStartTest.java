package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ModprobeFiles;
import io.jlnet.internal.ops.control.files.NodeStart;
import io.jlnet.internal.ops.control.files.RequestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a stand-alone node takes from its first command and from the host's module options. */
class NodeStartTest {
    @TempDir
    Path root;

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }

    private NodeStart start(String line, String file) throws IOException {
        return new NodeStart(
                RequestFiles.attach(Machine.request(line), List.of(new Source("f", file))),
                Map.of(),
                new ModprobeFiles(List.of(root.resolve("etc"), root.resolve("lib")), root.resolve("cmdline")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accept=none                 | net add                                          | ''                            | NONE    | 988
            accept_port=7988            | lnet configure                                   | ''                            | SECURE_ON_ACCEPT_PORT | 7988
            accept=all accept_port=7988 | import                                           | ''                            | ALL     | 7988
            accept_port=7988            | lnet configure --accept-port 9988                | ''                            | BY_PORT | 9988
            accept_port=7988            | import                                           | global: {accept_port: 9988}   | BY_PORT | 9988
            accept=none                 | import                                           | options lnet accept_port=7988 | NONE    | 7988
            accept=none                 | lnet configure --all                             | options lnet accept_port=7988 | SECURE_ON_ACCEPT_PORT | 7988
            accept=all                  | lnet configure --accept secure --accept-port 999 | global: {accept: none}        | SECURE  | 999
            """)
    void theFirstThatStatesAnOptionCounts(String options, String line, String file, String accept, int port)
            throws Exception {
        write("etc/lnet.conf", "options lnet " + options);
        var settings = start(line, file).settings();
        assertThat(settings.accept()).hasToString(accept);
        assertThat(settings.acceptPort()).isEqualTo(port);
        assertThat(settings.acceptHighPorts()).isEqualTo(!accept.startsWith("SECURE") && !accept.equals("NONE"));
    }

    @Test
    void filesAreFoundAsModprobeFindsThem() throws Exception {
        write("lib/a.conf", "options lnet accept=none");
        write("etc/a.conf", "options lnet accept_port=900");
        write("lib/b.conf", "options lnet accept_port=901\noptions ko2iblnd service=902");
        write("etc/c.conf.bak", "options lnet accept=all");
        write("cmdline", "ro xlnet.accept=all ko2iblnd.service=903 ko2iblnd.require_privileged_port=1\n");
        assertThat(NodeStart.nonDefaultOptions(start("net add", "").settings()))
                .isEqualTo(Map.of("accept-port", "901", "service-port", "903", "require-privileged-port", "1"));
    }

    @Test
    void aBadModuleOptionStopsTheStart() throws Exception {
        write("etc/lnet.conf", "options lnet accept=nobody");
        assertThatThrownBy(() -> start("net add", "")).hasMessageContainingAll("lnet.conf:1: ", "accept", "'nobody'");
    }

    @Test
    void allButNetsAndRoutingCountAndOutlastAnApply() throws Exception {
        write("etc/lnet.conf", """
                options lnet networks=tcp7(eth1) forwarding=enabled lnet_retry_count=4 router_ping_timeout=9
                options ksocklnd credits=99 sock_timeout=20
                options ko2iblnd timeout=30 require_privileged_port=1
                """);
        NodeStart start = start("lnet configure", "");
        try (Machine machine = new Machine()) {
            machine.node.setDriverSettings(start.settings());
            assertThat(start.load(machine.node)).isEmpty();
            machine.run("lnet configure", "options ksocklnd peer_credits=16");
            machine.run("apply", """
                    net: {net type: tcp, interfaces: eth0}
                    routing: {router_ping_timeout: 5, require_privileged_port: 0}
                    global: {discovery: 0}
                    """);
            assertThat(machine.node.export())
                    .contains("credits: 99", "peer_credits: 16", "retry_count: 4")
                    .contains("sock_timeout: 20", "o2ib_timeout: 30")
                    .contains("router_ping_timeout: 5", "require_privileged_port: 0")
                    .doesNotContain("tcp7", "enable");
        }
    }
}

package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** 200 clients and three servers on one address, in several processes. */
@Tag("slow")
class ManyProcessesTest {
    private static final String ADDRESS = "127.0.0.1@tcp";
    private static final String ANY_PORT = "127.0.0.1:0@tcp";

    private static List<String> startClients(NodesProcess process, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> process.run("start client" + number + " " + ADDRESS + " client"))
                .toList();
    }

    @Test
    void killsFailNoCallOfASurvivorAndTheDepartedAreForgotten() throws Exception {
        try (NetworkHost host = new NetworkHost()) {
            NodesProcess servers = host.startProcess(false);
            NodesProcess doomedServer = host.startProcess(false);
            NodesProcess survivors = host.startProcess(false);
            NodesProcess doomed = host.startProcess(false);
            String lasting = servers.run("start one " + ANY_PORT) + " " + servers.run("start two " + ANY_PORT);
            String third = doomedServer.run("start three " + ANY_PORT);
            List<String> staying = startClients(survivors, 120);
            List<String> all = new ArrayList<>(staying);
            all.addAll(startClients(doomed, 80));
            IntStream.range(0, 120).forEach(number -> survivors.run("call client" + number + " " + third));
            doomed.run("load " + lasting + " " + third);
            survivors.run("load " + lasting);
            assertThat(servers.run("peers one").split(" ")).containsExactlyInAnyOrderElementsOf(all);

            doomedServer.kill();
            doomed.kill();

            survivors.run("finish");
            assertThat(survivors.ask("call client0 " + third)).contains("not-listening");
            for (String server : List.of("one", "two")) {
                Eventually.holds(() -> assertThat(servers.run("peers " + server).split(" "))
                        .containsExactlyInAnyOrderElementsOf(staying));
                assertThat(servers.run("losses " + server)).isEqualTo("80");
            }
        }
    }

    @Test
    void clientsOfRootLeaveReservedPortsToOthers() throws Exception {
        try (NetworkHost host = new NetworkHost()) {
            NodesProcess servers = host.startProcess(true);
            NodesProcess clients = host.startProcess(true);
            String withPorts = servers.run("start one " + ANY_PORT) + " " + servers.run("start two " + ANY_PORT);
            servers.run("start plain " + ADDRESS);
            startClients(clients, 200);
            String reserved = "ss -Htn 'sport < 1024 and sport != 988' | wc -l";

            clients.run("load " + withPorts);
            clients.run("finish");
            assertThat(host.sh(reserved).strip()).isEqualTo("0");

            // A plain server takes only connections from reserved ports.
            IntStream.range(0, 200).forEach(number -> clients.run("call client" + number + " " + ADDRESS));
            assertThat(Integer.parseInt(host.sh(reserved).strip())).isBetween(200, 256);
        }
    }
}

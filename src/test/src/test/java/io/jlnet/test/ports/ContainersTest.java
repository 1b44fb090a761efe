package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A site, 10.18.0.1, routes between two hosts, 10.18.1.2 and 10.18.2.2. Each has a container, 172.17.0.2, behind NAT,
 * and publishes its port 9001 as 8001. The second also does so through a proxy, as 8002.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ContainersTest {
    private static final String CONTAINER = "172.17.0.2@tcp";
    private static final String CONTAINER_SERVER = "172.17.0.2:9001@tcp";

    private final List<NetworkHost> hosts = new ArrayList<>();
    private final List<NetworkHost> containers = new ArrayList<>();
    private final List<NodesProcess> inside = new ArrayList<>();
    private NetworkHost siteHost;
    private NodesProcess site;
    private NodesProcess secondHost;

    private NetworkHost newHost() throws Exception {
        NetworkHost host = new NetworkHost();
        hosts.add(host);
        host.sh("echo 1 >/proc/sys/net/ipv4/ip_forward");
        return host;
    }

    @BeforeAll
    void build() throws Exception {
        siteHost = newHost();
        siteHost.sh("ip address add 10.18.0.1/32 dev lo");
        site = siteHost.startProcess(true);
        for (int number = 1; number <= 2; number++) {
            NetworkHost host = newHost();
            NetworkHost container = newHost();
            siteHost.connect("up" + number, "10.18." + number + ".1/24", host, "10.18." + number + ".2/24");
            host.connect("eth0", "172.17.0.1/16", container, "172.17.0.2/16");
            container.sh("ip route add default via 172.17.0.1");
            host.sh("""
                    ip route add default via 10.18.%1$d.1
                    nft 'add table ip nat
                      add chain ip nat out { type nat hook postrouting priority 100; }
                      add rule ip nat out oifname up%1$d masquerade
                      add chain ip nat in { type nat hook prerouting priority -100; }
                      add rule ip nat in iifname up%1$d tcp dport 8001 dnat to 172.17.0.2:9001'
                    """.formatted(number));
            containers.add(container);
            inside.add(container.startProcess(true));
            if (number == 2) {
                siteHost.sh("ip address add fd18::1/64 dev up2 nodad");
                host.sh("ip address add fd18::2/64 dev up2 nodad");
                secondHost = host.startProcess(false);
                secondHost.run("proxy 8002 172.17.0.2 9001");
            }
        }
    }

    @AfterEach
    void closeNodes() {
        inside.forEach(process -> process.run("close"));
        secondHost.run("close");
        site.run("close");
    }

    @AfterAll
    void removeHosts() {
        hosts.forEach(NetworkHost::close);
    }

    @ParameterizedTest
    @CsvSource({
        "any client, 10.18.0.1:9001@tcp",
        "172.17.0.2@tcp client, 10.18.0.1:9001@tcp",
        "172.17.0.2@tcp client, 10.18.0.1@tcp",
        "172.17.0.2@tcp, 10.18.0.1:9001@tcp",
        "172.17.0.2@tcp, 10.18.0.1@tcp",
        "172.17.0.2:9001@tcp, 10.18.0.1:9001@tcp",
        "172.17.0.2:9001@tcp, 10.18.0.1@tcp"
    })
    void twoContainersWithOneAddressAreTwoPeers(String node, String server) {
        site.run("start server " + server);
        inside.forEach(process -> process.run("start node " + node));
        List<String> answers = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            inside.forEach(process -> answers.add(process.run("call node " + server)));
        }
        assertThat(answers.stream().distinct()).hasSize(2);
        for (int each = 0; each < 2; each++) {
            assertThat(site.run("call server " + answers.get(each).substring("server ".length())))
                    .startsWith("node ");
            assertThat(inside.get(each).run("losses node")).isEqualTo("0");
        }
        assertThat(site.run("losses server")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.18.2.2:8001@tcp", "10.18.2.2:8002@tcp"})
    void aPublishedPortServesEveryKindOfNodeEvenWithTheServersAddress(String published) {
        inside.get(1).run("start server " + CONTAINER_SERVER);
        site.run("start client 10.18.0.1@tcp client");
        assertThat(site.run("call client " + published)).startsWith("server ");
        site.run("ping client " + published);
        List<String> kinds = List.of(CONTAINER + " client", CONTAINER, CONTAINER_SERVER);
        for (int kind = 0; kind < kinds.size(); kind++) {
            inside.get(0).run("start node" + kind + " " + kinds.get(kind));
            assertThat(inside.get(0).run("call node" + kind + " " + published)).startsWith("server ");
        }
        assertThat(inside.get(1).run("losses server")).isEqualTo("0");
    }

    @Test
    void aClientOfAServiceAddressStaysWithOneServerUntilThatDies() throws Exception {
        String service = "10.96.0.1:7000@tcp";
        NodesProcess doomed = containers.get(0).startProcess(false);
        doomed.run("start doomed " + CONTAINER_SERVER);
        inside.get(1).run("start lasting " + CONTAINER_SERVER);
        siteHost.sh("""
                ip route add 10.96.0.1 via 10.18.1.2
                nft 'add table ip nat
                  add chain ip nat out { type nat hook output priority -100; }
                  add rule ip nat out ip daddr 10.96.0.1 tcp dport 7000 dnat to numgen inc mod 2 map { 0 : 10.18.1.2, 1 : 10.18.2.2 } : 8001'
                """);
        site.run("start client 10.18.0.1@tcp client");
        for (int round = 0; round < 20; round++) {
            assertThat(site.run("call client " + service)).startsWith("doomed ");
        }
        assertThat(site.run("losses client")).isEqualTo("0");

        siteHost.sh("""
                nft 'flush chain ip nat out
                  add rule ip nat out ip daddr 10.96.0.1 tcp dport 7000 dnat to 10.18.2.2:8001'
                """);
        doomed.kill();
        // A call that was sent before the loss is seen would be in doubt.
        Eventually.holds(() -> assertThat(site.run("losses client")).isNotEqualTo("0"));
        assertThat(site.run("call client " + service)).startsWith("lasting ");
    }

    @Test
    void theAllowListJudgesTheAddressThatAConnectionComesFrom() {
        site.run("start byHost 10.18.0.1:9001@tcp allow=10.18.1.2@tcp");
        site.run("start byContainer 10.18.0.1:9002@tcp allow=" + CONTAINER);
        inside.forEach(process -> process.run("start client " + CONTAINER + " client"));
        assertThat(inside.get(0).run("call client 10.18.0.1:9001@tcp")).startsWith("byHost ");
        assertThat(inside.get(1).ask("ping client 10.18.0.1:9001@tcp")).startsWith("failed");
        assertThat(inside.get(0).ask("ping client 10.18.0.1:9002@tcp")).startsWith("failed");
        assertThat(site.run("peers byHost").split(" ")).hasSize(1);
        assertThat(site.run("peers byContainer")).isEmpty();
    }

    @Test
    void ipv6NodesShareAnAddress() {
        String one = secondHost.run("start one [fd18::2]:9001@tcp");
        String two = secondHost.run("start two [fd18::2]:0@tcp");
        for (String name : List.of("first", "second")) {
            String client = site.run("start " + name + " fd18::1@tcp client");
            assertThat(site.run("call " + name + " " + one)).isEqualTo("one " + client);
            assertThat(site.run("call " + name + " " + two)).isEqualTo("two " + client);
        }
        assertThat(secondHost.run("call one " + two)).isEqualTo("two [fd18::2]:9001@tcp");
    }
}

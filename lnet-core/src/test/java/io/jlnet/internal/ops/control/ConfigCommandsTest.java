package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigCommandsTest {
    private static final String BASE = """
            net:
              - {net type: tcp, interfaces: eth0}
              - {net type: o2ib, interfaces: ib0}
            route:
              - {net: tcp9, gateway: 192.0.2.1@tcp}
            peer:
              - {primary nid: 192.0.2.1@tcp, peer ni: [198.51.100.1@o2ib]}
            udsp:
              - {src: o2ib, priority: 1}
            global: {retry_count: 5}
            """;

    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    private void refuses(String line, String text, String cause, String location, String... values) {
        String before = machine.node.export();
        assertThat(machine.call(line, text).errors()).singleElement().satisfies(problem -> {
            assertThat(problem.descr()).startsWith(location);
            Stream.of(values).forEach(value -> assertThat(problem.descr()).contains(value));
            assertThat(problem.cause()).isEqualTo(cause);
        });
        assertThat(machine.node.export()).isEqualTo(before);
    }

    @Test
    void whatIsThereAlreadyIsNoErrorAndIsLeftAlone() {
        machine.run("import", BASE);
        String first = machine.node.export();
        assertThat(machine.run("import --add", BASE + BASE)).isEqualTo(Reply.DONE);
        assertThat(machine.node.export())
                .isEqualTo(first)
                .contains("tcp9", "198.51.100.1@o2ib", "retry_count: 5", "src: o2ib");
        assertThat(machine.claimed).hasSize(2);
    }

    @Test
    void aConflictIsFoundBeforeAnythingChanges() {
        machine.run("import", BASE);
        String more = "net: {net type: tcp1, interfaces: eth1}\n";
        refuses("import", more + "net: {net type: tcp2, interfaces: eth7}", "no-such-interface", "f:2: ", "eth7");
        refuses(
                "import",
                more + "net: {net type: tcp, interfaces: eth0, credits: 9}",
                "net-exists",
                "f:2: ",
                "192.0.2.5@tcp",
                "credits 256 -> 9");
        refuses("import", more + "net: {net type: tcp9, interfaces: eth0}", "route-exists", "f:2: ");
        refuses("import", more + "route: {net: tcp9, gateway: 192.0.2.1, hop: 4}", "route-exists", "f:2: ");
        refuses("import", more + "route: {net: tcp1, gateway: 192.0.2.1}", "net-exists", "f:2: ");
        refuses("import", more + "route: {net: tcp8, gateway: 192.0.2.1@tcp4}", "no-route", "f:2: ");
        refuses("import", more + "peer: {peer ni: [192.0.2.2, 198.51.100.1@o2ib]}", "nid-in-use", "f:2: ");
        refuses("import", more + "global: {accept_port: 7000}", "net-exists", "f:2: ", "accept_port 988");
        refuses("apply", "options lnet ip2nets='tcp 203.0.113.*'", "no-address", "f:1: ");
        refuses("import --del", "net: {net type: o2ib}\npeer: {primary nid: 192.0.2.1}", "busy", "f:2: ");
        assertThat(machine.claimed).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"import", "apply"})
    void anInterfaceThatCannotStartUndoesTheRest(String command) {
        machine.run("import", BASE);
        machine.rdma = false;
        refuses(
                command,
                "net:\n- {net type: tcp1, interfaces: eth1}\n- {net type: o2ib1, interfaces: ib1}\nglobal: {discovery: 0}",
                "no-rdma-device",
                "f:3: ");
        assertThat(machine.claimed)
                .map(Nid::toString)
                .containsExactly("192.0.2.5@tcp", "198.51.100.40@o2ib", "192.0.2.130@tcp1");
    }

    @Test
    void anInterfaceThatDoesNotComeBackRetunedComesBackAsItWas() {
        machine.run("import", BASE + "route: {net: o2ib9, gateway: 198.51.100.1@o2ib}");
        String retuned = BASE.replace("interfaces: ib0", "interfaces: ib0, credits: 64");
        machine.portsInUse = 1;
        refuses("apply", retuned, "port-in-use", "f:3: ");
        machine.portsInUse = 1;
        refuses("apply", "net: {net type: tcp9, interfaces: eth1}\nroute:", "port-in-use", "f:1: ");

        machine.portsInUse = 2;
        assertThat(machine.call("apply", retuned).warnings())
                .singleElement()
                .asString()
                .contains("undoing", "port taken");
    }

    @Test
    void aRouteToANetWithAFallbackCountsOnlyWhileThatIsInForce() {
        String text = "net: {net type: o2ib, interfaces: ib0, fallback: tcp}\nroute: {net: o2ib, gateway: 192.0.2.1}";
        assertThat(machine.run("import", text).warnings())
                .singleElement()
                .asString()
                .contains("route to o2ib through 192.0.2.1@tcp", "started");
        assertThat(machine.print("apply", text)).isEmpty();
        machine.run("import --del", text);
        assertThat(machine.nids()).isEmpty();

        machine.rdma = false;
        machine.run("import", text);
        assertThat(machine.node.export()).contains("fallback: tcp", "gateway: 192.0.2.1@tcp");
    }

    @Test
    void deletingAFileUndoesItsImport() {
        String empty = machine.node.export();
        machine.run("import", BASE);
        machine.run("import --del", "peer: {primary nid: 192.0.2.1, peer ni: [198.51.100.1@o2ib]}");
        assertThat(machine.node.export()).contains("primary nid: 192.0.2.1@tcp").doesNotContain("198.51.100.1@o2ib");
        assertThat(machine.run("import --del", machine.node.export())).isEqualTo(Reply.DONE);
        assertThat(machine.node.export()).isEqualTo(empty);
        assertThat(machine.run("import --del", BASE).warnings())
                .hasSize(5)
                .allMatch(line -> line.matches("f:\\d+: .* no .*"));
    }

    @Test
    void applyShowsTheDifferenceAndTouchesNothingElse() throws Exception {
        machine.run("import", BASE);
        String wanted = """
                net:
                  - {net type: tcp, interfaces: eth0, conns_per_peer: 3}
                  - {net type: o2ib, interfaces: ib0, credits: 64}
                  - {net type: tcp9, interfaces: eth1}
                route: {net: o2ib3, gateway: 198.51.100.2@o2ib}
                peer: {primary nid: 192.0.2.1@tcp}
                udsp:
                global:
                """;
        String difference = """
                apply:
                    - change: "interface 192.0.2.5@tcp on eth0: conns_per_peer 0 -> 3"
                    - change: "interface 198.51.100.40@o2ib on ib0: credits 256 -> 64"
                    - add: "interface 192.0.2.130@tcp9 on eth1"
                    - del: "route to tcp9 through 192.0.2.1@tcp"
                    - add: "route to o2ib3 through 198.51.100.2@o2ib"
                    - change: "peer 192.0.2.1@tcp: [192.0.2.1@tcp, 198.51.100.1@o2ib] -> [192.0.2.1@tcp]"
                    - del: "rule 0 src o2ib priority 1"
                    - change: "retry_count: 5 -> 2"
                """;
        try (ManagedNode other = machine.neighbour("192.0.2.77@tcp")) {
            machine.node.discover(other.nids().get(0), Duration.ofSeconds(5)).get();
            String before = machine.node.export();
            assertThat(machine.print("apply --dry-run", wanted)).isEqualTo(difference);
            assertThat(machine.node.export()).isEqualTo(before).doesNotContain("192.0.2.77");

            assertThat(machine.print("apply", wanted)).isEqualTo(difference);
            assertThat(machine.run("apply", wanted)).isEqualTo(Reply.DONE);
            assertThat(machine.claimed).map(Nid::toString).containsOnlyOnce("192.0.2.5@tcp");
            assertThat(machine.print("peer show --nid 192.0.2.77@tcp --verbose 4"))
                    .contains("connected: True");
        }
    }

    @Test
    void aFileOfRoutesIsAppliedToTheRoutesAlone() throws LnetException {
        machine.run("import", BASE);
        assertThat(machine.node.apply("tcp8: { gateway: 192.0.2.1@tcp }", warning -> {}))
                .containsExactly("del route to tcp9 through 192.0.2.1@tcp", "add route to tcp8 through 192.0.2.1@tcp");
    }

    @Test
    void eachHostTakesItsPartOfASitesRoutesAndPeers() {
        String routes = "options lnet routes='o2ib 192.0.2.5@tcp; tcp 198.51.100.40@o2ib'";
        machine.run("apply", "options lnet networks=tcp(eth1)", routes);
        assertThat(machine.node.export()).containsOnlyOnce("gateway").doesNotContain("enable: 1");
        Reply reply =
                machine.run("apply", "options lnet networks=tcp(eth0),o2ib", routes, "peer: {primary nid: 192.0.2.5}");
        assertThat(machine.node.export()).contains("enable: 1").doesNotContain("gateway", "primary nid");
        assertThat(reply.warnings())
                .singleElement()
                .asString()
                .startsWith("f:1: ")
                .contains("peer 192.0.2.5@tcp");
    }

    @Test
    void aNidIsOnlyAHintBesideAnInterfaceWithOneAddress() {
        machine.addresses.remove("eth0 192.0.2.6");
        assertThat(machine.run("import", Machine.resource("samples/by-hand.conf"))
                        .warnings())
                .anyMatch(line -> line.matches("f:7: 203.0.113.99@tcp .*eth0.* 192.0.2.5@tcp.*"));
        assertThat(machine.nids()).containsExactly("192.0.2.5@tcp", "192.0.2.130@tcp6", "192.0.2.5@tcp6");
    }

    @Test
    void withNoNetNamedTheModuleTakesTcpOnTheFirstInterface() {
        assertThat(machine.run("lnet configure --all", "options ksocklnd credits=77")
                        .warnings())
                .singleElement()
                .asString()
                .contains("192.0.2.5@tcp", "eth0", "eth1", "ib0", "ib1", "networks=");
        assertThat(machine.nids()).containsExactly("192.0.2.5@tcp");
        assertThat(machine.node.export()).contains("credits: 77");
    }

    @Test
    void theDriversOptionsTuneWhatIsAddedLater() {
        String options = "options ksocklnd credits=77\noptions ko2iblnd peer_credits=32 retry_count=5";
        refuses(
                "lnet configure --all",
                "options lnet networks=tcp(eth7)\noptions ksocklnd tos=8",
                "no-such-interface",
                "f:1");
        assertThat(DriverDefaults.get(machine.node).of(Net.TCP)).isEmpty();
        assertThat(machine.run("lnet configure --all", options).warnings())
                .singleElement()
                .asString()
                .contains("192.0.2.5@tcp", "networks=");

        machine.run("net add --net o2ib --if ib0 --retry-count 7");
        assertThat(machine.print("net show --net o2ib --verbose 1")).contains("peer_credits: 32", "credits: 256");
        assertThat(machine.print("apply", machine.node.export())).isEmpty();

        String file = "net: {net type: tcp1, interfaces: eth1}";
        machine.run("import", file);
        assertThat(machine.print("net show --net tcp1 --verbose 1")).contains("peer_credits: 8", "credits: 77");
        assertThat(machine.print("apply", file)).doesNotContain("tcp1");
    }

    @Test
    void netAddTakesLnetctlsNumbersForNotSet() {
        machine.run("net add --net tcp --if eth0 --credits 0 --peer-credits -1 --peer-timeout -1");
        assertThat(machine.node.export()).contains("peer_timeout: 180", "peer_credits: 8", "credits: 256");
        machine.run("net set --net tcp --lnd-timeout 9");
        assertThat(machine.node.export()).contains("sock_timeout: 9").doesNotContain("o2ib_timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# cut short\n---\n", "options ksocklnd credits=77", "statistics:"})
    void applyingAFileThatDescribesNoNodeLosesNothing(String text) {
        machine.run("import", BASE);
        String before = machine.node.export();
        assertThat(machine.run("apply", text).warnings()).anyMatch(line -> line.contains("'net:'"));
        assertThat(machine.node.export()).isEqualTo(before);
        machine.run("apply", "net:");
        assertThat(machine.nids()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nett: {net type: tcp}",
                "net: {net type: tcp, interfaces: eth0}\nrout: {net: tcp9, gateway: 192.0.2.1@tcp}",
                "net: {net type: tcp, interfaces: eth0, route: {net: tcp9, gateway: 192.0.2.1@tcp}}",
                "peer: {primary nid: 192.0.2.1@tcp, peer nis: [198.51.100.1@o2ib]}",
                "options lnet netwroks=tcp(eth0) lnet_retry_count=5",
                "options lnet lnet_retry_count=5\noptions lnte networks=tcp(eth0)",
                "options lnet lnet_retry_count=5\noption lnet networks=tcp(eth0)"
            })
    void applyRefusesAMisspeltWordAndLosesNothing(String text) {
        machine.run("import", BASE);
        String before = machine.node.export();
        refuses("apply", text, "bad-argument", "f:");
        refuses("apply --dry-run", text, "bad-argument", "f:");
        assertThatThrownBy(() -> machine.node.apply(text, warning -> {}))
                .isInstanceOf(LnetException.class)
                .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                .hasMessageContaining("unknown");
        assertThat(machine.node.export()).isEqualTo(before);
    }

    @Test
    void netAddTakesIp2NetsRules() {
        machine.run("net add --ip2net tcp1(eth1) 203.0.113.*; tcp2(ib0,ib1) 192.0.2.* --credits 33");
        assertThat(machine.nids()).containsExactly("198.51.100.40@tcp2", "198.51.100.41@tcp2");
        assertThat(machine.node.export()).contains("credits: 33");
        assertThat(machine.call("net add --ip2net tcp1 203.0.113.*").errors())
                .singleElement()
                .extracting(Problem::cause)
                .isEqualTo("no-address");
    }

    @Test
    void showAndExecChangeNothing() throws LnetException {
        machine.run("import", BASE + "peer: {primary nid: 192.0.2.2}");
        String before = machine.node.export();
        assertThat(machine.print("import --show", "net: {net type: o2ib, detail: 1}\nglobal:"))
                .isEqualTo(machine.print("net show --net o2ib --verbose 1") + machine.print("global show"));
        assertThat(machine.print("import --show", "peer: {primary nid: 192.0.2.2}\nroute:"))
                .isEqualTo(machine.print("peer show --nid 192.0.2.2") + machine.print("route show"));
        try (ManagedNode other = machine.neighbour("192.0.2.77@tcp")) {
            String nid = other.nids().get(0).toString();
            assertThat(machine.print("import --exec", "ping: {primary nid: %s}\nglobal: {discovery: 0}".formatted(nid)))
                    .isEqualTo(machine.print("ping --nids " + nid));
        }
        assertThat(machine.node.export()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ping", "discover"})
    void execTakesTheListOfLnetctl217(String command) throws LnetException {
        machine.run("import", BASE);
        try (ManagedNode one = machine.neighbour("192.0.2.77@tcp");
                ManagedNode two = machine.neighbour("192.0.2.78@tcp")) {
            String text = "%s:\n  timeout: 30500\n  nids:\n    0: %s\n    1: 12345-%s"
                    .formatted(command, one.nids().get(0), two.nids().get(0));

            assertThat(machine.print("import --exec", text))
                    .contains("192.0.2.78@tcp")
                    .isEqualTo(machine.print(command + " --nids 192.0.2.[77,78]@tcp"));
        }
    }

    @Test
    void theTimeOutBesideAListIsInMilliseconds() {
        Source file = new Source("f", "ping: {nids: [192.0.2.1], timeout: 500, source: 192.0.2.5@tcp}");

        assertThat(ConfigReader.read(List.of(file), machine, new Warnings()).probes)
                .extracting(Config.Probe::arguments)
                .containsExactly(Map.of("timeout", "0.500", "source", "192.0.2.5@tcp"));
    }

    @Test
    void whateverIsShownImportsAgain() throws LnetException {
        machine.run("import", Machine.resource("export.yaml"));
        String before = machine.node.export();
        for (String show : List.of(
                "net show --verbose 4",
                "peer show --verbose 4",
                "route show --verbose 1",
                "routing show",
                "udsp show",
                "global show",
                "stats show")) {
            assertThat(machine.run("import", machine.print(show)).warnings())
                    .as(show)
                    .noneMatch(line -> line.contains("unknown"));
        }
        assertThat(machine.node.export()).isEqualTo(before);
    }
}

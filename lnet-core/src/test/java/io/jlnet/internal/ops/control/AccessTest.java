package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What decides who gets in: in files, in exports and on a running node. */
class AccessTest {
    private static final String NET = "net: {net type: tcp, interfaces: eth0}\n";
    private static final String ACCESS = """
            routing:
                accept_port: 7988
                service_port: 7987
                accept: secure
                require_privileged_port: 1
                allow: "192.0.2.[1-9]@tcp 198.51.100.*@o2ib"
            """;

    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    private String error(String command, String text) {
        return machine.call(command, text).errors().stream()
                .map(problem -> problem.descr() + " (" + problem.cause() + ")")
                .collect(Collectors.joining());
    }

    @Test
    void anApplicationsSettingsSurviveAnExport() throws Exception {
        try (Node first = new NodeBuilder()
                        .acceptPort(7988)
                        .servicePort(7987)
                        .acceptLowPortsOnly()
                        .requirePrivilegedPort()
                        .allow(NidList.parse("192.0.2.[1-9]@tcp, 198.51.100.*@o2ib"))
                        .start();
                Node second = new NodeBuilder().configText(first.export()).start()) {
            assertThat(second.export()).isEqualTo(first.export()).contains(ACCESS);
        }
    }

    @ParameterizedTest
    @CsvSource({"import", "apply", "lnet configure"})
    void aNodeWithNoNetTakesThemFromAFile(String command) throws Exception {
        machine.run(command, NET + ACCESS);
        assertThat(machine.node.export()).contains(ACCESS);
        assertThat(machine.print("global show")).contains(ACCESS.replace("routing:\n", ""));
        assertThat(machine.print("apply", machine.node.export())).isEmpty();
        try (Node listed = machine.neighbour("192.0.2.9@tcp");
                Node other = machine.neighbour("192.0.2.10@tcp")) {
            Nid friend = listed.nids().get(0);
            machine.node.ping(friend, Duration.ofSeconds(30)).join();
            assertThatThrownBy(() -> machine.node
                            .ping(other.nids().get(0), Duration.ofSeconds(30))
                            .join())
                    .cause()
                    .hasFieldOrPropertyWithValue("reason", Reason.NOT_ALLOWED);
        }
    }

    @Test
    void neitherADryRunNorAFailureChangesThem() {
        String before = machine.node.export();
        assertThat(machine.print("apply --dry-run", NET + ACCESS)).contains("accept_port: 988 -> 7988", "allow: * ->");
        machine.portsInUse = 1;
        assertThat(error("import", NET + ACCESS)).endsWith("(port-in-use)");
        assertThat(machine.node.export()).isEqualTo(before).doesNotContain("accept", "allow");
    }

    @Test
    void aNodeWithANetRefusesOthersAndKeepsItsOwn() {
        machine.run("import", NET + ACCESS);
        machine.run("import", "global: {allow: ['198.51.100.*@o2ib', '192.0.2.[1-9]@tcp']}");
        assertThat(error("apply", NET + "global: {allow: '*'}")).contains("allow", "*", "(net-exists)");
        assertThat(machine.run("apply", NET).warnings())
                .hasSize(3)
                .zipSatisfy(
                        List.of("'accept'", "'require_privileged_port'", "'allow'"),
                        (warning, key) -> assertThat(warning).contains(key));
        machine.run("import --del", ACCESS);
        assertThat(machine.node.export()).contains(ACCESS);
    }

    @Test
    void aFileDoesNotReplaceWhatWasStated() {
        machine.run("import", "global: {accept: none}");
        assertThat(error("import", "global: {accept: all}")).contains("accept none", "(net-exists)");
        machine.run("import", "options lnet accept_port=7988");
        assertThat(machine.node.export()).contains("accept: none", "accept_port: 7988");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "global: {allow: }|'allow'",
                "routing: {allow: []}|'allow'",
                "global: {accept: }|'accept'",
                "global: {allow: 1.2.*@tcp}|1.2.*@tcp",
                "global: {alow: 192.0.2.1@tcp}|'allow'",
                "options lnet acept=none|'accept'"
            })
    void aTypoDoesNotLeaveTheNodeOpen(String text, String message) {
        assertThat(error("import", text)).startsWith("f:1: ").contains(message).endsWith("(bad-argument)");
    }

    @Test
    void aVeryLongAllowListIsExportedSoThatItOpens() throws Exception {
        NidList nids = NidList.parse(IntStream.range(0, 5000)
                .mapToObj(i -> "10.0." + i / 250 + "." + i % 250 + "@tcp")
                .collect(Collectors.joining(" ")));
        try (Node first = new NodeBuilder().allow(nids).start()) {
            machine.run("import", first.export());
            assertThat(machine.node.driverSettings().allowed()).hasToString(nids.toString());
        }
    }
}

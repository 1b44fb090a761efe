package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.message.Reply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that lnetctl 2.17 takes or refuses, also where they change nothing in jlnet. */
class ValueChecksTest {
    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    private static void isRefused(Reply reply, String... values) {
        assertThat(reply.errors()).singleElement().satisfies(problem -> {
            assertThat(problem.cause()).isEqualTo("bad-argument");
            assertThat(problem.descr()).contains(values);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"'[3-1]'", "[3-1]", "'[]'", "[]", "'[0,]'", "'[0-4/0]'", "'[0'", "'*'", "first"})
    void aMalformedCptListIsRefused(String list) {
        isRefused(
                machine.call("import", "net:\n  - net type: tcp\n    interfaces: eth0\n    CPT: " + list),
                "f:4: ",
                "CPT");
        assertThat(machine.nids()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'[0]'", "[0-0]", "[0, 1]", "'[0,2-6/2]'", "1"})
    void aCptListIsAccepted(String list) {
        machine.run("import", "net:\n  - net type: tcp\n    interfaces: eth0\n    CPT: " + list);
        assertThat(machine.nids()).containsExactly("192.0.2.5@tcp");
    }

    @ParameterizedTest
    @CsvSource({"response_tracking, 3", "router_sensitivity, 100"})
    void aSettingWithoutEffectKeepsTheKernelsRange(String name, int most) {
        machine.run("set --name " + name + " --value " + most);
        machine.run("import", "global: {" + name + ": 0}");
        String range = "0 to " + most;
        isRefused(machine.call("set --name " + name + " --value " + (most + 1)), name, range);
        isRefused(machine.call("import", "global: {" + name + ": " + (most + 1) + "}"), "f:1: ", name, range);
        isRefused(machine.call("import", "global: {" + name + ": -1}"), "f:1: ", name, range);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0})
    void noCountOfConnectionsLeavesItAsItIs(int unset) {
        machine.run("import", "net: [{net type: tcp, interfaces: eth0, conns_per_peer: 3}]");
        machine.run("net set --all --conns-per-peer " + unset);
        assertThat(machine.node.export()).contains("conns_per_peer: 3");
        isRefused(machine.call("net set --all --conns-per-peer 128"), "1 to 127");
    }

    @ParameterizedTest
    @ValueSource(strings = {"global show", "stats show", "routing show"})
    void verboseShowsTheSame(String command) {
        assertThat(machine.print(command + " --verbose 1")).isEqualTo(machine.print(command));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "routing: {enable: }",
                "buffers: {tiny: }",
                "route: [{net: tcp1, gateway: 192.0.2.1@tcp, hop: }]",
                "net: [{net type: tcp, interfaces: eth0, tunables: {peer_credits: }}]"
            })
    void aNumberLeftBlankIsRefusedInAnySection(String text) {
        isRefused(machine.call("import", text), "f:1: ", "'" + text.replaceAll(".*\\b(\\w+): }.*", "$1") + "'");
    }

    @Test
    void aSettingWithoutAValueIsRefused() {
        machine.run("import", "global: {discovery: 0}");
        for (String command : new String[] {"import", "apply"}) {
            isRefused(machine.call(command, "global:\n  retry_count: 1\n  discovery:\n"), "f:3: ", "'discovery'");
        }
        assertThat(machine.node.export()).contains("discovery: 0", "retry_count: 2");
    }
}

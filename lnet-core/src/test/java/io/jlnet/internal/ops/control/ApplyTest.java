package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code apply} leaves alone. */
class ApplyTest {
    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    private List<String> apply(String text) throws LnetException {
        return machine.node.apply(text, warning -> {});
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            global: {discovery: 0}|change discovery: 1 -> 0;change retry_count: 5 -> 2
            options lnet lnet_peer_discovery_disabled=1|change discovery: 1 -> 0
            routing:|change routing: 1 -> 0
            peer: {primary nid: 192.0.2.9}|del peer 192.0.2.2@tcp;add peer 192.0.2.9@tcp
            udsp:|del rule 0 src o2ib priority 1
            route:|del route to tcp9 through 192.0.2.1@tcp
            options lnet routes=""|del route to tcp9 through 192.0.2.1@tcp
            options lnet networks=tcp(eth0)|del interface 198.51.100.40@o2ib on ib0
            net: {net type: o2ib}|del interface 192.0.2.5@tcp on eth0;del route to tcp9 through 192.0.2.1@tcp
            """)
    void aFragmentChangesOnlyItsOwnPart(String fragment, String changes) throws LnetException {
        String whole = """
                net: [{net type: tcp, interfaces: eth0}, {net type: o2ib, interfaces: ib0}]
                route: {net: tcp9, gateway: 192.0.2.1@tcp}
                peer: {primary nid: 192.0.2.2@tcp}
                udsp: {src: o2ib, priority: 1}
                routing: {enable: 1}
                buffers: {large: 300}
                global: {retry_count: 5}
                """;
        apply(whole);

        assertThat(apply(fragment)).containsExactlyInAnyOrder(changes.split(";", -1));
        assertThat(apply(fragment)).isEmpty();
        assertThat(apply(whole)).hasSameSizeAs(changes.split(";", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "options lnet ip2nets='tcp(eth0) 192.0.2.5; tcp(eth1) 192.0.2.130; o2ib 198.51.100.40'",
                "options lnet ip2nets='tcp 192.0.2.*; o2ib(ib1) 198.51.100.*'",
                "options lnet networks=tcp,o2ib",
                "options lnet networks=tcp,tcp(eth1),o2ib(ib1),o2ib",
                "ip2nets: [{net-spec: tcp, ip-range: '*.*.*.*'}, {net-spec: o2ib, ip-range: 198.51.100.*}]",
                "ip2nets: [{net-spec: tcp, ip-range: 192.0.2.6}, {net-spec: o2ib, interfaces: [ib0, ib1]}]",
                "net: [{net type: tcp, nid: 192.0.2.6@tcp, interfaces: eth0}, {net type: tcp1, interfaces: eth1}]"
            })
    void anUnchangedFileChangesNothingWhileALinkIsDown(String text) throws LnetException {
        machine.run("import", text);
        List<String> all = List.copyOf(machine.addresses);
        for (String name : List.of("eth0", "eth1", "ib0", "ib1", "eth", "ib")) {
            machine.withoutCarrier.add(name);
            assertThat(apply(text)).as("%s has no carrier", name).isEmpty();
            machine.withoutCarrier.clear();

            machine.addresses.removeIf(line -> line.startsWith(name) && !line.contains(":"));
            assertThat(apply(text)).as("%s has lost IPv4", name).isEmpty();
            machine.addresses.removeIf(line -> line.startsWith(name));
            assertThat(apply(text)).as("%s is down", name).isEmpty();
            machine.addresses.clear();
            machine.addresses.addAll(all);
        }
    }

    @Test
    void theDefaultInterfaceStaysWhenAnEarlierOneGetsItsCarrier() throws LnetException {
        machine.withoutCarrier.add("eth0");
        apply("options lnet networks=tcp");
        machine.withoutCarrier.clear();

        assertThat(apply("options lnet networks=tcp")).isEmpty();
        assertThat(machine.nids()).containsExactly("192.0.2.130@tcp");
    }

    @Test
    void anInterfaceFollowsItsNewAddress() throws LnetException {
        String text = "ip2nets: {net-spec: tcp(eth1), ip-range: 192.0.2.*}";
        apply(text);
        machine.addresses.replaceAll(line -> line.replace(".130", ".131"));
        apply(text);

        assertThat(machine.nids()).containsExactly("192.0.2.131@tcp");
    }
}

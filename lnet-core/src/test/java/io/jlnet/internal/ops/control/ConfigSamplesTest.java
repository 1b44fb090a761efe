package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ConfigFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample has its canonical form and its warnings beside it. */
class ConfigSamplesTest {
    private static final Machine MACHINE = new Machine();

    @AfterAll
    static void close() {
        MACHINE.close();
    }

    static List<String> samples() {
        return List.of(
                "flat",
                "multi-rail",
                "verbose",
                "wide",
                "by-hand",
                "empty",
                "ip2nets",
                "networks",
                "tuning",
                "hosts",
                "routes");
    }

    private static String sample(String name) {
        return Machine.resource("samples/" + name + ".conf");
    }

    private static String withoutWarnings(String text) {
        return text.replaceAll("(?m)^#.*\n", "");
    }

    @ParameterizedTest
    @MethodSource("samples")
    void hasItsMeaning(String name) {
        String canonical = Machine.resource("samples/" + name + ".expected");
        assertThat(MACHINE.convert(sample(name))).isEqualTo(canonical);
        assertThat(withoutWarnings(MACHINE.convert(canonical))).isEqualTo(withoutWarnings(canonical));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void meansTheSameHoweverItWasSaved(String name) {
        String clean = sample(name);
        String untidy = "\ufeff" + clean.replace("\n", " \t\r\n");
        assertThat(MACHINE.convert(untidy)).isEqualTo(MACHINE.convert(clean));
        assertThat(MACHINE.convert(Source.of("f", untidy.getBytes(StandardCharsets.UTF_16LE))
                        .text()))
                .isEqualTo(MACHINE.convert(clean));
        for (String other : List.of(
                clean.toUpperCase(Locale.ROOT),
                clean.replace(": ", ":\t").replace("options ", "options\t"),
                clean.replaceAll("(?m)(?:^|\\G) {8}", "\t"),
                clean.replaceAll("(?m)(?:^|\\G) {4}", "\t"))) {
            assertThat(withoutWarnings(MACHINE.convert(other)))
                    .as(other)
                    .isEqualTo(withoutWarnings(MACHINE.convert(clean)));
        }
    }

    @Test
    void optionsThatAskForTheDefaultLeaveNoEmptySection() {
        assertThat(MACHINE.convert("options ksocklnd credits=0")).isBlank();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "options lnet networks=tcp(eth0[2],eth1)[0,1]",
                "options lnet ip2nets='tcp(eth0[2],eth1)[0,1] 192.0.2.*'",
                "options lnet ip2nets='tcp(eth0)[2],tcp(eth1[0,1]) 192.0.2.*'",
                "net: {net type: tcp, interfaces: ['eth0[2]', 'eth1[0,1]']}",
                "ip2nets: {net-spec: 'tcp(eth0[2])', interfaces: 'eth1[0,1]'}"
            })
    void aCptListIsKept(String text) {
        assertThat(withoutWarnings(MACHINE.convert(text))).isEqualTo("""
                net:
                    - net type: tcp
                      local NI(s):
                        - interfaces:
                              0: eth0
                          CPT: "[2]"
                        - interfaces:
                              0: eth1
                          CPT: "[0,1]"
                """);
    }

    @ParameterizedTest
    @CsvSource({"198.51.100.050, true", "198.51.100.[050], true", "198.51.100.040, false", "198.063.100.40, true"})
    void aLeadingZeroIsOctalInEveryIp2NetsPattern(String pattern, boolean matches) {
        for (String form :
                List.of("options lnet ip2nets='o2ib(ib0) %s'", "ip2nets: {net-spec: o2ib, ip-range: '%s'}")) {
            assertThat(MACHINE.convert(form.formatted(pattern)).contains("0: ib0"))
                    .isEqualTo(matches);
        }
    }

    @Test
    void aSecondRuleOfLnetConfForOneNetIsNotDroppedSilently() {
        assertThat(MACHINE.convert("ip2nets:\n- {net-spec: tcp(eth0)}\n- {net-spec: tcp(eth1)}"))
                .contains("0: eth0", "# f:3: this rule matches too")
                .doesNotContain("eth1");
    }

    @Test
    void theDriversDefaultsAreWrittenInOneOrder() {
        String tcp = "options ksocklnd credits=200\n";
        String rdma = "options ko2iblnd credits=100\n";
        assertThat(MACHINE.convert(rdma + tcp)).isEqualTo(MACHINE.convert(tcp + rdma));
    }

    @Test
    void theOptionsForOmniPathCountOnlyThere() {
        try (Machine machine = new Machine()) {
            machine.omniPath = true;
            assertThat(machine.convert(sample("tuning")))
                    .contains("peer_credits: 96")
                    .doesNotContain("Omni-Path");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            net:;  - net type: tcq|f:2: unknown net 'tcq'
            net:;  - net type: tcp;    net type: o2ib|f:3: 'net type' is on line 2 already
            net:;  - local NI(s):|f:2: 'net type' is missing
            net:;  - net type: tcp;    intrefaces: eth1|f:3: unknown key 'intrefaces'; did you mean 'interfaces'?
            net:;  - net type: tcp;    cards: eth1|f:2: 'interfaces' is missing
            net:;  - net type: tcp;    local NI(s):|f:2: 'local NI(s)' is empty
            net:;  - net type: tcp1;    nid: 192.0.2.5@tcp;    interfaces: eth0|f:3: 192.0.2.5@tcp is not on the net tcp1
            route:;  - net: tcp1;    gateway:|f:2: 'gateway' is empty
            route:;  - net: tcp1;    gateway: 10.0.0.010@tcp|f:3: bad NID '10.0.0.010@tcp': it could be octal or decimal
            options lnet routes="tcp1 10.0.0.[010-012]@tcp"|f:1: '10.0.0.[010-012]@tcp' could be octal or decimal
            ip2nets:;  - net-spec: tcp(eth0);    ip-range:|f:2: 'ip-range' is empty
            tcp1: { h0p: 2, gateway: 10.0.0.1 }|f:1: expected 'key: value', not 'h0p: 2,'
            net:;  - net type: tcp;    nid: somehost@tcp|f:3: bad NID
            net:;  - net type: tcp;    tunables:;      tos: 300|f:4: tos must be -1 to 255
            net:;  - net type: o2ib;    fallback: udp|f:3: fallback is tcp or none
            net:;  - net type: tcp;   interfaces: eth0|f:3: bad YAML
            net: {{ nets }}|f:1: a key must be plain text
            net: !!java.io.File x|f:1: the YAML tag
            net: &loop [*loop]|f:1: *loop names no anchor
            just words|f:1: this is neither
            global:;  retry_count: many|f:2: retry_count takes a whole number
            global:;  discovery: 1;  transaction_timeout: 0|f:3: transaction_timeout must be 1 to
            global:;  accept_port: 70000|f:2: accept_port must be 1 to 65535
            route:;  - net: tcp1|f:2: the route to tcp1 has no gateway
            route:;  - net: tcp1;    gateway: 10.*.*.*@tcp|f:3: '10.*.*.*@tcp' stands for more than 1024 NIDs
            peer:;  - primary nid: 10.0.0.1;  - primary nid: 10.0.0.2;    peer ni: [10.0.0.1]|f:3: 10.0.0.1@tcp belongs to the peer 10.0.0.1@tcp at f:2
            peer:;  - peer ni: [10.0.0.1, 10.0.0.2];    Multi-Rail: no|f:2: the peer 10.0.0.1@tcp is not Multi-Rail
            udsp:;  - src: tcp|f:2: a rule has src or dst with a priority
            ip2nets:;  - net-spec: tcp(eth0);    ip-range: 10.*.*.*|f:2: the rule for tcp names eth0, whose address 192.0.2.5 is not
            #;options lnet networks="tcp(eth0)|f:2: the quote " is not closed
            options lnet networks=tcp(eth0), o2ib(ib0)|f:1: expected name=value, not 'o2ib(ib0)'
            options lnet accept=all \\; accept_port=x|f:2: accept_port takes a whole number
            options lnet networks=tcp;options lnet ip2nets="tcp *.*.*.*"|f:2: give networks or ip2nets
            options lnet ip2nets="tcp 10.0.300.*"|f:1: bad NID range
            options lnet routes="tcp1 2"|f:1: bad route
            tcp1: { gateway: 10.0.0.1 };tcp2: gateway 10.0.0.1|f:2: expected something like
            """)
    void aFaultNamesItsLineAndCause(String text, String message) {
        assertThatThrownBy(() -> MACHINE.convert(text.replace(';', '\n')))
                .isInstanceOf(FileLocation.Flaw.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void limitsHold() {
        String aliases = "a0: &a0 [x, x, x, x, x, x, x, x]\n"
                + IntStream.range(1, 12)
                        .mapToObj(i -> "a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(8)))
                        .collect(Collectors.joining());
        Map.of(
                        aliases,
                        "f:" + (Bounds.VALUES < 3_000_000 ? 7 : 8) + ": more than the limit of " + Bounds.VALUES
                                + " keys and values",
                        "net: " + "[".repeat(10_000),
                        "f:1: more than the limit of 16 levels",
                        "net: " + "x".repeat(70_000),
                        "f:1: more than the limit of 65536 characters",
                        "tcp1: { gateway: 10.0.[0-3].*@tcp }\n".repeat(9),
                        "f:9: more than the limit of 8192 routes",
                        "net:\n  - \0",
                        "f:2: this is not text")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> MACHINE.convert(text)).hasMessageStartingWith(message));
        assertThatThrownBy(() -> ConfigFiles.read(Path.of("/dev/zero")))
                .hasMessage("/dev/zero: more than the limit of 33554432 bytes");
        assertThat(MACHINE.convert("other: 1\n".repeat(5000)).lines()).hasSize(101);
    }
}

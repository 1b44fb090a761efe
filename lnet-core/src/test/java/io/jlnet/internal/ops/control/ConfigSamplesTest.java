package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ConfigFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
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

    /** Expects a location, and then the values that the message names, in order and with dots between them. */
    private static void assertNames(Throwable error, String expected) {
        String[] parts = expected.split(" ", 2);
        assertThat(error.getMessage()).startsWith(parts[0] + " ").containsSubsequence(parts[1].split(" \\.\\.\\. "));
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
    void meansTheSameHoweverItWasSaved(String name) throws IOException {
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

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        for (String text : List.of("", "\n", "# caf\u00e9\r\nglobal: {discovery: 0}\r\n")) {
            assertThat(Source.of("f", ("\ufeff" + text).getBytes(encoding)).text())
                    .isEqualTo(text);
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aStrayByteInACommentIsIgnored(String name) throws IOException {
        String clean = sample(name);
        byte[] latin1 = (clean + "\n# caf\u00e9 au lait\n").getBytes(StandardCharsets.ISO_8859_1);
        byte[] markedLatin1 = ("\u00ef\u00bb\u00bf" + clean + "\n# caf\u00e9").getBytes(StandardCharsets.ISO_8859_1);
        byte[] wide = ("\ufeff" + clean + "\n# cut").getBytes(StandardCharsets.UTF_16LE);

        for (byte[] bytes : List.of(latin1, markedLatin1, Arrays.copyOf(wide, wide.length - 1))) {
            assertThat(MACHINE.convert(Source.of("f", bytes).text())).isEqualTo(MACHINE.convert(clean));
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
                .contains("0: eth0", "# f:3: ")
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
            net:;  - net type: tcq|f:2: 'tcq'
            net:;  - net type: tcp;    net type: o2ib|f:3: 'net type' ... line 2
            net:;  - local NI(s):|f:2: 'net type' ... missing
            net:;  - net type: tcp;    intrefaces: eth1|f:3: 'intrefaces' ... 'interfaces'
            net:;  - net type: tcp;    cards: eth1|f:2: 'interfaces' ... missing
            net:;  - net type: tcp;    local NI(s):|f:2: 'local NI(s)' ... empty
            net:;  - net type: tcp1;    nid: 192.0.2.5@tcp;    interfaces: eth0|f:3: 192.0.2.5@tcp ... tcp1
            route:;  - net: tcp1;    gateway:|f:2: 'gateway' ... empty
            route:;  - net: tcp1;    gateway: 10.0.0.010@tcp|f:3: '10.0.0.010@tcp' ... octal
            options lnet routes="tcp1 10.0.0.[010-012]@tcp"|f:1: '10.0.0.[010-012]@tcp' ... octal
            ip2nets:;  - net-spec: tcp(eth0);    ip-range:|f:2: 'ip-range' ... empty
            tcp1: { h0p: 2, gateway: 10.0.0.1 }|f:1: 'h0p: 2,'
            net:;  - net type: tcp;    nid: somehost@tcp|f:3: somehost@tcp
            net:;  - net type: tcp;    tunables:;      tos: 300|f:4: tos ... -1 to 255
            net:;  - net type: o2ib;    fallback: udp|f:3: fallback ... 'udp'
            net:;  - net type: tcp;   interfaces: eth0|f:3: YAML
            net: {{ nets }}|f:1: template
            net: !!java.io.File x|f:1: java.io.File
            net: &loop [*loop]|f:1: *loop
            just words|f:1: lnet.conf ... modprobe
            global:;  retry_count: many|f:2: retry_count ... 'many'
            global:;  discovery: 1;  transaction_timeout: 0|f:3: transaction_timeout ... 1 to
            global:;  accept_port: 70000|f:2: accept_port ... 1 to 65535
            route:;  - net: tcp1|f:2: tcp1 ... gateway
            route:;  - net: tcp1;    gateway: 10.*.*.*@tcp|f:3: '10.*.*.*@tcp' ... 1024
            peer:;  - primary nid: 10.0.0.1;  - primary nid: 10.0.0.2;    peer ni: [10.0.0.1]|f:3: 10.0.0.1@tcp ... 10.0.0.1@tcp ... f:2
            peer:;  - peer ni: [10.0.0.1, 10.0.0.2];    Multi-Rail: no|f:2: 10.0.0.1@tcp ... Multi-Rail
            udsp:;  - src: tcp|f:2: src ... dst ... priority
            ip2nets:;  - net-spec: tcp(eth0);    ip-range: 10.*.*.*|f:2: eth0 ... 192.0.2.5 ... 10.*.*.*
            #;options lnet networks="tcp(eth0)|f:2: quote "
            options lnet networks=tcp(eth0), o2ib(ib0)|f:1: 'o2ib(ib0)'
            options lnet accept=all \\; accept_port=x|f:2: accept_port ... 'x'
            options lnet networks=tcp;options lnet ip2nets="tcp *.*.*.*"|f:2: networks ... ip2nets ... f:1
            options lnet ip2nets="tcp 10.0.300.*"|f:1: 10.0.300.*
            options lnet routes="tcp1 2"|f:1: 'tcp1 2'
            tcp1: { gateway: 10.0.0.1 };tcp2: gateway 10.0.0.1|f:2: 'tcp2: gateway 10.0.0.1'
            """)
    void aFaultNamesItsLineAndCause(String text, String message) {
        assertThatThrownBy(() -> MACHINE.convert(text.replace(';', '\n')))
                .isInstanceOf(FileLocation.BadFileException.class)
                .satisfies(e -> assertNames(e, message));
    }

    @Test
    void limitsHold() {
        String aliases = "a0: &a0 [x, x, x, x, x, x, x, x]\n"
                + IntStream.range(1, 12)
                        .mapToObj(i -> "a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(8)))
                        .collect(Collectors.joining());
        Map.of(
                        aliases,
                        "f:" + (Bounds.VALUES < 3_000_000 ? 7 : 8) + ": " + Bounds.VALUES + " keys and values",
                        "net: " + "[".repeat(10_000),
                        "f:1: 16 levels",
                        "net: " + "x".repeat(70_000),
                        "f:1: 65536 characters",
                        "tcp1: { gateway: 10.0.[0-3].*@tcp }\n".repeat(9),
                        "f:9: 8192 routes",
                        "net:\n  - \0",
                        "f:2: U+0000")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> MACHINE.convert(text)).satisfies(e -> assertNames(e, message)));
        assertThatThrownBy(() -> ConfigFiles.read(Path.of("/dev/zero")))
                .satisfies(e -> assertNames(e, "/dev/zero: 33554432 bytes"));
        assertThat(MACHINE.convert("other: 1\n".repeat(5000)).lines()).hasSize(101);
    }
}

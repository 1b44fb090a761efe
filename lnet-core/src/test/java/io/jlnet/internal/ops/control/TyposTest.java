package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ConfigFiles;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.LnetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Nothing that is not understood deletes anything, or makes the node listen elsewhere. */
class TyposTest {
    private static final long SEED = 16;

    /** Keys and sections, and modprobe's directives, modules and options. */
    private static final Pattern WORD =
            Pattern.compile("(?m)\\b[A-Za-z][\\w ()-]*(?=:(?: |$))|^options|(?<=^options )\\w+|\\b\\w+(?==)");

    private static final String YAML = """
            net:
              - net type: tcp
                local NI(s):
                  - nid: 192.0.2.6@tcp
                    interfaces:
                      0: eth0
                    tunables:
                      credits: 99
                  - interfaces:
                      0: eth1
            route:
              - net: tcp9
                gateway: 192.0.2.1@tcp
                hop: 2
            peer:
              - primary nid: 192.0.2.2@tcp
                Multi-Rail: True
                peer ni:
                  - nid: 192.0.2.3@tcp
              - primary nid: 192.0.2.8@tcp
                peer_ni:
                  - nid: 192.0.2.9@tcp
            udsp:
              - idx: 0
                src: tcp
                action:
                  priority: 1
            routing:
              enable: 1
            buffers:
              large: 300
            global:
              retry_count: 5
              accept: secure
              accept_port: 988
              allow: "*"
            """;

    private static final String IP2NETS = """
            ip2nets:
              - net-spec: tcp1
                interfaces:
                  0: eth1
                ip-range:
                  0: 192.0.2.*
              - net-spec: tcp2
                interfaces:
                  0: eth0
                ip-range:
                  0: 203.0.113.*
              - net-spec: tcp2
                ip-range:
                  0: 198.51.100.41
            """;

    private static final String NETWORKS = """
            options lnet networks="tcp(eth1),o2ib"
            options lnet routes="tcp9 192.0.2.1@tcp" lnet_retry_count=5
            options lnet accept=secure
            options lnet accept_port=988
            options ko2iblnd ipif_name=ib1
            options ko2iblnd service=987
            options ksocklnd credits=99
            """;

    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    static List<String> goodFiles() {
        return List.of(YAML, IP2NETS, NETWORKS, "options lnet ip2nets=\"tcp(eth1) 192.0.2.*\"\n");
    }

    static List<String> allGoodFiles() {
        return Stream.concat(goodFiles().stream(), Stream.of(Machine.resource("export.yaml")))
                .toList();
    }

    /** Returns the file with each word in turn short of a letter, with one more, with another, and with two swapped. */
    private static List<String> misspelt(String good) {
        Random random = new Random(SEED);
        List<String> files = new ArrayList<>();
        for (MatchResult word : WORD.matcher(good).results().toList()) {
            for (int kind = 0; kind < 4; kind++) {
                StringBuilder typo = new StringBuilder(word.group());
                int at = random.nextInt(typo.length() - 1);
                char letter = (char) ('a' + random.nextInt(26));
                switch (kind) {
                    case 0 -> typo.deleteCharAt(at + 1);
                    case 1 -> typo.insert(at, letter);
                    case 2 -> typo.setCharAt(at, letter);
                    default -> typo.insert(at, typo.charAt(at + 1)).deleteCharAt(at + 2);
                }
                if (!typo.toString().equalsIgnoreCase(word.group())) {
                    files.add(good.substring(0, word.start()) + typo + good.substring(word.end()));
                }
            }
        }
        assertThat(files).hasSizeGreaterThan(8);
        return files;
    }

    private void refuses(String command, String text, String message) {
        String before = machine.node.export();
        assertThat(machine.call(command, text).errors())
                .as("%s of%n%s", command, text)
                .singleElement()
                .satisfies(problem -> assertThat(problem.descr() + " (" + problem.cause() + ")")
                        .startsWith("f:")
                        .contains(message));
        assertThat(machine.node.export()).isEqualTo(before);
    }

    @Test
    void anotherNameForTheAllowListLeavesNoNodeOpen() {
        for (String key : List.of("allowed_nids", "allowlist", "nid_whitelist", "deny")) {
            refuses("import", "global: {" + key + ": 192.0.2.2@tcp}", key);
        }
    }

    @ParameterizedTest
    @MethodSource("allGoodFiles")
    void noMisspeltWordDeletesAnything(String good) {
        machine.run("import", good);
        for (String text : misspelt(good)) {
            refuses("apply", text, "");
            refuses("import --del", text, "");
        }
    }

    @ParameterizedTest
    @MethodSource("goodFiles")
    void noMisspeltWordMovesWhereTheNodeListens(String good) {
        machine.run("lnet configure --all", good);
        List<String> nids = machine.nids();
        List<String> options = startOptions(good);
        for (String text : misspelt(good)) {
            for (String command : List.of("import", "lnet configure --all")) {
                machine.run("apply", "net:\nroute:\npeer:\nudsp:");
                Reply reply = machine.call(command, text);

                assertThat(machine.nids())
                        .as("%s of%n%s", command, text)
                        .isEqualTo(reply.errors().isEmpty() ? nids : List.of());
                if (reply.errors().isEmpty()) {
                    assertThat(startOptions(text)).as(text).isEqualTo(options);
                    assertThat(reply.warnings()).as(text).anyMatch(line -> line.contains("unknown"));
                }
            }
        }
    }

    private List<String> startOptions(String text) {
        return machine.convert(text)
                .lines()
                .filter(line -> line.matches(" +(accept|service|allow).*"))
                .toList();
    }

    @Test
    void aTypoInItsFirstLineDoesNotHideAFileOfAFolder(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("lnet.conf"), "option lnet networks=tcp(eth1)\n");

        assertThat(ConfigFiles.read(folder)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            lnet configure --all|options lnet network=tcp(eth1)|'networks'
            lnet configure --all|options lnet cards=eth1|'cards'
            import|global: {listen: none}|'listen'
            import|buffers: {accept: none}|'accept'
            import|net: {net type: tcp1, nid: 192.0.2.66@tcp1, interfaces: eth0}|(no-address)
            import|net: {net type: tcp1, nid: 192.0.2.6x@tcp1, interfaces: eth0}|(no-address)
            import|net: {net type: tcp1, nid: '', interfaces: eth0}|(no-address)
            import|net: {net type: tcp1, address: 192.0.2.6, interfaces: eth0}|(no-address)
            import|net: {net type: tcp1, nid: '2001:db8::6@tcp1', interfaces: eth1}|(no-address)
            import|net: {net type: tcp1, nid: 192.0.2.6@tcp1, interfaces: eth1}|192.0.2.6@tcp1
            apply|net: {net type: tcp, nid: 192.0.2.66@tcp, interfaces: eth0}|(no-address)
            apply|net: {net type: tcp1, nid: 192.0.2.13@tcp1, interfaces: eth1}|192.0.2.130@tcp1
            apply|net: {net type: tcp, interfaces: ''}|'interfaces'
            apply|ip2nets: {net-spec: tcp, interfaces: [eth1, eht0]}|'eht0'
            apply|options lnet routes="tcp9 192.0.2.1@tcp1"|route to tcp9 through 192.0.2.1@tcp
            apply|options lnet routes="tcp9 192.0.2.1@tcp1 192.0.2.7@tcp"|route to tcp9 through 192.0.2.1@tcp
            apply|route: {net: tcp9, gateway: 192.0.2.1@tcp1}|(no-route)
            import --del|net: {net type: tcp, nid: 192.0.2.66@tcp, interfaces: eth0}|(no-address)
            import --del|net: {net type: tcp, interfaces: ''}|'interfaces'
            import --del|peer: {primary nid: 192.0.2.2, peer ni: ''}|'peer ni'
            import --del|route: {net: tcp9, gateway: ''}|'gateway'
            """)
    void aTypoIsRefused(String command, String text, String message) {
        machine.run("import", YAML);

        refuses(command, text, message);
    }

    @Test
    void inTheHostsOptionsOnlyASlipInWhatCountsIsRefused() {
        Warnings warnings = new Warnings();
        ConfigReader.readAtModuleLoad(List.of(new Source("f", "options lnet network=tcp")), machine, warnings);

        assertThat(warnings.all()).singleElement().asString().contains("'network'", "'networks'");
        assertThatThrownBy(() -> ConfigReader.readAtModuleLoad(
                        List.of(new Source("f", "options lnte accept=none")), machine, warnings))
                .hasMessageStartingWith("f:1: ")
                .hasMessageContaining("'lnte'");
    }

    @Test
    void aSitesListOfRoutesMayStillChange() throws LnetException {
        machine.run("import", YAML);

        assertThat(machine.node.apply("options lnet routes='tcp9 198.51.100.1@o2ib 192.0.2.7@tcp'", warning -> {}))
                .containsExactly("del route to tcp9 through 192.0.2.1@tcp", "add route to tcp9 through 192.0.2.7@tcp");
    }

    @Test
    void aFileFromAnotherHostIsImportedAppliedAndDeletedWhereItLeavesNoChoice() {
        String text = "net: {net type: tcp, nid: 203.0.113.9@tcp, interfaces: eth1}";
        machine.run("import", text);

        assertThat(machine.nids()).containsExactly("192.0.2.130@tcp");
        assertThat(machine.print("apply", text)).isEmpty();
        machine.run("import --del", text);
        assertThat(machine.nids()).isEmpty();
    }

    @Test
    void theOtherSpellingOfPeerNiDeletesOnlyItsNids() {
        machine.run("import", YAML);
        machine.run("import --del", "peer: {primary nid: 192.0.2.2, peer_ni: [{nid: 192.0.2.3}]}");

        assertThat(machine.node.export()).contains("192.0.2.2@tcp").doesNotContain("192.0.2.3@tcp");
    }

    @Test
    void aDiscoveredPeerIsNotDeletedWholeForOneOfItsNids() throws Exception {
        machine.run("import", YAML);
        try (ManagedNode other = machine.neighbour("192.0.2.77@tcp", "192.0.2.78@tcp")) {
            machine.node.discover(other.nids().get(0), Duration.ofSeconds(30)).get();

            refuses("import --del", "peer: {primary nid: 192.0.2.77, peer ni: [192.0.2.78]}", "192.0.2.77@tcp");
        }
    }
}

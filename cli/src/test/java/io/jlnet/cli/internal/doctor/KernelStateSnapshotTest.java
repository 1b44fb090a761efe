package io.jlnet.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.cli.internal.doctor.kernel.KernelDiagnosis;
import io.jlnet.internal.host.checks.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Snapshots that KernelStateDoctorTest took of real kernels, less their counters and unused parameters. Those of 2.15
 * with a fault, but for "busy", are of a host without lnetctl and lctl.
 */
class KernelStateSnapshotTest {
    private static final String PEERS = "lnet/debugfs/peers";

    private static Snapshot load(String name) throws IOException {
        try (InputStream in = KernelStateSnapshotTest.class.getResourceAsStream("state/" + name + ".json")) {
            return SnapshotFile.fromText(new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    private static List<Map<?, ?>> findings(Snapshot host) {
        Object all = KernelDiagnosis.report(host, List.of()).result().get("findings");
        List<Map<?, ?>> found = new ArrayList<>();
        ((List<?>) Objects.requireNonNull(all)).forEach(each -> found.add((Map<?, ?>) each));
        return found;
    }

    private static String causes(Snapshot host) {
        return findings(host).stream()
                .map(each -> each.get("severity") + " " + each.get("cause"))
                .collect(Collectors.joining(", "));
    }

    private static Snapshot without(Snapshot host, String prefix) {
        Map<String, String> facts = new HashMap<>(host.facts());
        facts.keySet().removeIf(key -> key.startsWith(prefix));
        return new Snapshot(facts);
    }

    /** A router with nothing wrong, whose tables keep the marks of an overload. */
    private static Snapshot quiet() throws IOException {
        return without(load("2.15-low-water"), "lnet/log");
    }

    private static Snapshot logging(String line) throws IOException {
        return quiet().with(Map.of("lnet/uptime", "100", "lnet/log", "[90.0] LNetError: 1:0:(a.c:1:f()) " + line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.15-tcp-port-taken  | error port-in-use
            2.15-rdma-port-taken | warning port-in-use
            2.15-not-listening   | warning not-listening
            2.15-queue-depth     | note rejected-queue-depth
            2.15-routes          | error gateway-down, error route-down, note rejected-queue-depth
            2.15-interfaces      | error ni-down, note rejected-queue-depth
            2.15-exhausted       | warning credits-exhausted, warning router-buffers-exhausted, note rejected-queue-depth
            2.15-low-water       | note rejected-queue-depth
            2.15-busy            | note lnet-busy
            2.15-healthy-router  | ''
            2.15-healthy-client  | ''
            2.17-tcp-port-taken  | error port-in-use
            2.17-rdma-port-taken | error port-in-use
            2.17-port-differs    | warning port-differs
            2.17-not-listening   | warning not-listening
            2.17-history         | ''
            2.17-routes          | error gateway-down, error route-down
            2.17-interfaces      | error ni-down, warning ni-recovering
            2.17-exhausted       | warning credits-exhausted, warning router-buffers-exhausted
            2.17-silent-net      | warning ni-down, warning ni-down
            2.17-routing-off     | error ni-down, error gateway-down, error route-down
            2.17-shutdown        | error shutdown-waiting, error ni-down
            """)
    void eachHasExactlyItsFindings(String name, String expected) throws IOException {
        assertThat(causes(load(name))).isEqualTo(expected);
        assertThat(findings(load(name))).allSatisfy(each -> {
            assertThat(each.get("evidence")).asString().isNotBlank();
            assertThat(each.get("fix")).asString().isNotBlank().doesNotContain("jlnetctl");
        });
    }

    /** The router is also the server of the client's file system. Both have carried bulk. */
    @ParameterizedTest
    @CsvSource({"2.17-healthy-router, mount /run/ost", "2.17-healthy-client, mount /run/client"})
    void aHealthyHostHasNoFindingButListsItsUsers(String name, String user) throws IOException {
        assertThat(findings(load(name))).isEmpty();
        assertThat(findings(without(load(name), "lnet/lnetctl/"))).isEmpty();
        assertThat(KernelDiagnosis.report(load(name), List.of()).result().get("kernel"))
                .asString()
                .contains(user, "module ptlrpc");
    }

    /** The frames are those of a {@code net del} behind a cut link, on 2.15 and on 2.17. */
    @ParameterizedTest
    @CsvSource({"lnet_shutdown_lndni+0x1ee/0x4b0 [lnet]", "kiblnd_shutdown+0x383/0x690 [ko2iblnd]"})
    void aShutdownWaitsOnlyWhileATaskIsBlocked(String frame) throws IOException {
        Snapshot logged = logging("Waiting for zombie LNI 10.77.0.1@o2ib");
        assertThat(causes(logged)).isEmpty();
        Snapshot blocked = logged.with(Map.of(
                "lnet/tasks/241/comm", "lnetctl",
                "lnet/tasks/241/state", "D",
                "lnet/tasks/241/stack", "[<0>] " + frame));
        assertThat(causes(blocked)).isEqualTo("error shutdown-waiting");
    }

    @ParameterizedTest
    @CsvSource({"988, note peer-down", "989, warning port-differs"})
    void aPeerThatHasNeverAnsweredPointsToAnUnusualPort(String port, String expected) throws IOException {
        String shown = """
                      -     nid: 10.77.1.8@tcp
                            statistics:
                                  send_count: 1
                                  recv_count: 0
                            health stats:
                                  health value: 1000
                                  dropped: 1
                """;
        Snapshot host = quiet().with(Map.of("lnet/lnetctl/peer", shown, "lnet/parameters/lnet/accept_port", port));
        assertThat(causes(host)).isEqualTo(expected);
    }

    @Test
    void anUnusualPortIsTheSitesOwnOnceAPeerHasAnswered() throws IOException {
        Snapshot host = logging("Connection to 10.77.1.8@tcp at host 10.77.1.8:989 was refused")
                .with(Map.of("lnet/parameters/lnet/accept_port", "989"));
        assertThat(causes(host)).isEqualTo("warning port-differs");
        assertThat(causes(host.with(Map.of("lnet/lnetctl/peer", "- nid: 10.77.1.9@tcp\n  recv_count: 5\n"))))
                .isEqualTo("warning not-listening");
    }

    @ParameterizedTest
    @CsvSource({
        "Routing disabled, /dev/sdb /ost lustre, down, 7, ''",
        "Routing disabled, /dev/sdb /ost lustre, up, 8, ''",
        "Routing enabled, '', down, 8, ''",
        "Routing enabled, '', down, 3, warning peer-down",
        "Routing enabled, '', up, 3, warning peer-recovering",
        "Routing disabled, 10.77.0.2@o2ib:/demo /mnt lustre, down, 8, warning peer-down",
        "Routing disabled, 10.77.0.2@o2ib:/demo /mnt lustre, up, 8, warning peer-recovering"
    })
    void aClientThatHasGoneIsNoFaultUnlessMessagesWait(
            String routes, String mounts, String state, int credits, String expected) throws IOException {
        Snapshot host = logging("peer NI (10.77.0.2@o2ib) recovery failed with -110")
                .with(Map.of(
                        "lnet/debugfs/routes",
                        routes,
                        "lnet/mounts",
                        mounts,
                        PEERS,
                        "10.77.0.2@o2ib 1 " + state + " -1 8 8 8 " + credits + " 0 0\n"));
        assertThat(causes(host)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"256, no option changes", "32, map_on_demand=256"})
    void onlyAnOldLustreHasAnOptionForFragments(int ours, String fix) throws IOException {
        Snapshot host = logging("10.77.0.2@o2ib has incompatible max_frags 257 (<=" + ours + " wanted)");
        assertThat(findings(host)).singleElement().asString().contains(fix);
    }

    @ParameterizedTest
    @CsvSource({"1, 8, ''", "1, 7, warning peer-down", "0, 8, warning peer-down"})
    void aPeerThatOnlyStartedAsDownIsNoFault(String option, int leastCredits, String expected) throws IOException {
        Snapshot host = load("2.15-healthy-client")
                .with(Map.of(
                        "lnet/parameters/lnet/check_routers_before_use",
                        option,
                        PEERS,
                        "10.77.0.5@o2ib 1 down -1 8 8 8 8 " + leastCredits + " 0\n"));
        assertThat(causes(host)).isEqualTo(expected);
    }

    @Test
    void anInterfaceWhoseLinkIsBackWaitsForItsRecovery() throws IOException {
        assertThat(findings(load("2.17-link-back")).toString())
                .contains("still in recovery")
                .doesNotContain("dmesg", "10.77.1.2@o2ib");
    }

    @Test
    void routingOffIsHistoryOnceTheRouteHasBeenUp() throws IOException {
        Snapshot host = load("2.17-routing-off");
        String up = "[200.0] LNetError: route to tcp7 through 10.77.0.2@tcp has gone from down to up\n";
        assertThat(causes(host.with(Map.of("lnet/log", host.text("lnet/log") + up))))
                .isEqualTo("error ni-down, error gateway-down");
    }

    @Test
    void aRoutersNetIsDownAfterASilence() throws IOException {
        Snapshot host = quiet().with(Map.of("lnet/debugfs/nis", "10.77.1.1@tcp down 4000 1 8 0 256 256 255\n"));
        assertThat(causes(host)).isEqualTo("warning ni-down");
    }

    @Test
    void aLineIsHistoryOnceItIsOldOrContradicted() throws IOException {
        Snapshot refused = load("2.15-not-listening");
        assertThat(causes(refused.with(Map.of("lnet/uptime", "5000")))).isEmpty();
        assertThat(causes(refused.with(Map.of("lnet/connections/o2ib", "10.77.0.2@o2ib mtu 4096"))))
                .isEmpty();
        String added = refused.text("lnet/log") + "[9999.0] LNet: Added LNI 10.77.0.1@o2ib [8/256/0/180]\n";
        assertThat(causes(refused.with(Map.of("lnet/log", added)))).isEmpty();
        assertThat(causes(without(load("2.15-tcp-port-taken"), "lnet/holders"))).doesNotContain("port-in-use");
    }

    @Test
    void aFormerRoutersMarkIsNotBlamedOnTheCard() throws IOException {
        Snapshot host = load("2.17-silent-net").with(Map.of("lnet/debugfs/routes", "Routing disabled\n"));
        assertThat(findings(host).toString())
                .contains("set routing 0", "lnetctl net add")
                .doesNotContain("card");
    }

    @ParameterizedTest
    @CsvSource({"5, -4, warning", "5, -9, warning", "900, -4, note"})
    void waitingIsAWarningOnlyIfNothingIsSent(int sent, int credits, String severity) throws IOException {
        String shown = "- nid: 10.77.1.8@tcp\n  recv_count: 5\n  send_count: ";
        String row = "10.77.1.8@tcp 13 up -1 8 8 8 %d -9 864\n";
        Snapshot host = without(load("2.15-exhausted"), "lnet/log")
                .with(Map.of(
                        PEERS + "-later",
                        row.formatted(credits),
                        "lnet/lnetctl/peer",
                        shown + 5,
                        "lnet/lnetctl/peer-later",
                        shown + sent,
                        "lnet/lnetctl/net",
                        "- nid: 10.77.1.1@tcp\n  send_count: 1",
                        "lnet/lnetctl/net-later",
                        "- nid: 10.77.1.1@tcp\n  send_count: 999"));
        assertThat(causes(host)).isEqualTo(severity + " credits-exhausted, " + severity + " router-buffers-exhausted");
    }

    @Test
    void withoutCountersAQueueThatChangesIsANote() throws IOException {
        Snapshot host =
                load("2.15-exhausted").with(Map.of(PEERS + "-later", "10.77.1.8@tcp 13 up -1 8 8 8 -2 -4 864\n"));
        assertThat(causes(host)).contains("note credits-exhausted");
    }

    @Test
    void aStandbyServerIsNotBusy() throws IOException {
        assertThat(causes(load("2.15-busy").with(Map.of("lnet/modules/obdclass/holders", "osd_zfs ptlrpc"))))
                .isEmpty();
    }

    @Test
    void saysThatTheHealthOfLaterPeersWasNotRead() throws IOException {
        assertThat(findings(quiet().with(Map.of("lnet/cut/lnetctl/peer", "yes"))))
                .singleElement()
                .asString()
                .contains("not-examined", "health", "1 MiB");
    }

    @Test
    void theVersionIsLustresAndNotLnets() throws IOException {
        assertThat(KernelDiagnosis.report(load("2.17-healthy-client"), List.of())
                        .result()
                        .get("kernel"))
                .asString()
                .contains("lustre_version=2.17.");
        assertThat(KernelDiagnosis.report(quiet(), List.of()).result().get("kernel"))
                .asString()
                .doesNotContain("lustre_version");
    }

    @Test
    void aBurstIsNoShortage() throws IOException {
        Snapshot burst = load("2.15-exhausted")
                .with(Map.of(
                        PEERS + "-later",
                        quiet().text(PEERS),
                        "lnet/debugfs/buffers-later",
                        quiet().text("lnet/debugfs/buffers")));
        assertThat(causes(without(burst, "lnet/log"))).isEmpty();
    }

    /** Two of today's kernels do not give these lines, or not at will, so they follow the formats in the source. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rejected-fragments | Can't accept conn from 10.77.0.2@o2ib (version 12): max_frags 257 too large (256 wanted)
            rejected-fragments | 10.77.0.2@o2ib has incompatible max_frags 257 (<=32 wanted)
            rejected-queue-depth | 10.77.0.2@o2ib has incompatible queue depth 128 (<=8 wanted)
            peer-down | Timed out RDMA with 10.77.0.2@o2ib (52): c: 7, oc: 0, rc: 8
            peer-down | Timeout sending data to 12345-10.77.1.8@tcp (10.77.1.8:988) the network or that node may be down.
            peer-down | Timed out for RDMA connect request with 10.77.0.2@o2ib (52s), aborting
            ni-recovering | 1 local NIs in recovery (showing 1): 10.77.0.1@o2ib
            """)
    void aRecentLineIsAFinding(String cause, String line) throws IOException {
        Snapshot unconnected = logging(line).with(Map.of("lnet/connections/o2ib", ""));
        assertThat(causes(unconnected)).isEqualTo("warning " + cause);
    }

    @Test
    void theRoutersOf212HaveMoreColumnsAndASecondRouteMakesItAWarning() throws IOException {
        Snapshot host = quiet().with(Map.of(
                "lnet/debugfs/routers", "4 1 2 down 61 1 NA 0 10.77.0.9@o2ib\n",
                "lnet/debugfs/routes", "tcp5 -1 0 down 10.77.0.9@o2ib\ntcp5 -1 0 up 10.77.0.2@o2ib\n"));
        assertThat(causes(host)).isEqualTo("warning gateway-down");
    }

    @Test
    void theCreditsOfAnInterfaceAndASendersShareRunOutToo() throws IOException {
        String nis = "10.77.0.1@o2ib up 1 300 8 0 256 -9 -9\n";
        String peers = "10.77.0.2@o2ib 12 up -1 8 -3 -3 8 7 0\n";
        Snapshot host = quiet().with(Map.of(
                "lnet/debugfs/nis", nis, "lnet/debugfs/nis-later", nis, PEERS, peers, PEERS + "-later", peers));
        assertThat(causes(host)).isEqualTo("warning credits-exhausted, warning router-buffers-exhausted");
    }

    @Test
    void thousandsOfPeersGiveOneShortFindingAndOddNamesNone() throws IOException {
        String peers = IntStream.range(0, 20_000)
                .mapToObj(n -> "10.1." + n / 250 + "." + n % 250 + "@o2ib 1 down -1 8 8 8 2 2 0\n")
                .collect(Collectors.joining("", "$(reboot)@o2ib 1 down -1 8 8 8 2 2 0\n", ""));
        assertThat(findings(quiet().with(Map.of(PEERS, peers))))
                .singleElement()
                .asString()
                .contains("peer-down", "and 19995 more")
                .doesNotContain("reboot")
                .hasSizeLessThan(700);
    }
}

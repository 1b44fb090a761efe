package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.cli.Main;
import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Guest;
import io.jlnet.test.guest.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the tcp driver does as no kernel would. jlnet runs on the host, and the kernel in guest 2. Each test ends with
 * the modules unloaded and the kernel's log read.
 */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelTcpTest {
    private static final String OURS = "10.77.0.254@tcp";
    private static final String THEIRS = "10.77.0.2@tcp";
    private static final String OURS_6 = "fd77::fe@tcp";
    private static final String THEIRS_6 = "fd77::2@tcp";
    private static final String NET = "--net tcp --if eth0";

    private final String version;
    private Bed bed;
    private Agent jlnet;
    private KernelLnet kernel;

    KernelTcpTest(String version) {
        this.version = version;
    }

    @BeforeEach
    void load(Bed given) {
        bed = given;
        jlnet = Agent.onHost(bed);
        kernel = new KernelLnet(bed.two(), version);
        kernel.sh("dmesg --clear").ok();
    }

    @AfterEach
    void unload() {
        jlnet.close();
        bed.sh("nft flush ruleset; ip -6 address flush dev br0 scope global").ok();
        kernel.close();
        bed.two().sh("ip -6 address flush dev eth0 scope global").ok();
        Eventually.holds(() -> assertThat(ProcessHandle.of(jlnet.pid())).isEmpty());
    }

    private void startKernelOnIpv6(String options) {
        Outcome large = kernel.sh("lnetctl lnet configure --large; lnetctl net show");
        assumeTrue(large.out().contains("0@lo"), version + " has no IPv6 NIDs");
        bed.sh("ip address add fd77::fe/64 dev br0 nodad").ok();
        kernel.sh("ip address add fd77::2/64 dev eth0 nodad; lnetctl net add " + NET + options)
                .ok();
    }

    private void setSocklnd(String parameter, int value) {
        kernel.sh("echo " + value + " >/sys/module/ksocklnd/parameters/" + parameter)
                .ok();
    }

    /** With so short a time-out, the kernel looks at every peer each second. */
    private void hurryTheKernel() {
        setSocklnd("sock_timeout", 4);
        setSocklnd("keepalive", 1);
    }

    private void dropNewConnections(String hook) {
        bed.sh("nft 'table inet t { chain c { type filter hook " + hook
                        + " priority 0; tcp dport 988 tcp flags == syn drop; }; }'")
                .ok();
    }

    private void assertConnections(int count) {
        Eventually.holds(() -> assertThat(kernel.sh("ss -Htn state established '( sport = 988 or dport = 988 )'")
                        .ok()
                        .lines())
                .hasSize(count));
    }

    private void assertEachPingsTheOther(String ours, String theirs) {
        Eventually.holds(() -> assertThat(jlnet.cli("ping " + theirs).ok()).contains("- nid: " + theirs));
        Eventually.holds(() ->
                assertThat(kernel.sh("lnetctl ping --timeout 10 " + ours).ok()).contains("- nid: " + ours));
    }

    /** The keepalive would wait for the hanging dial, and the kernel fail an assertion when jlnet leaves. */
    @Test
    void aPartialVersion4SetIsClosedBeforeTheKernelQueuesAKeepalive() {
        startKernelOnIpv6("");
        jlnet.start("--nid " + OURS_6).cli("set max_connections 1").ok();
        kernel.sh("lnetctl set discovery 0; lnetctl ping --timeout 30 " + OURS_6)
                .ok();
        dropNewConnections("input");

        assertConnections(0);

        hurryTheKernel();
        bed.sh("sleep 3").ok();
        jlnet.call("stop").ok();
    }

    /** Each life is a new incarnation on the last one's ports, which may end before its set is whole. */
    @ParameterizedTest(name = "IPv6 {0}")
    @ValueSource(booleans = {false, true})
    void shortLivedNodesComeAndGo(boolean ipv6) {
        String ours = ipv6 ? OURS_6 : OURS;
        String theirs = ipv6 ? THEIRS_6 : THEIRS;
        if (ipv6) {
            startKernelOnIpv6(" --conns-per-peer 4");
        } else {
            kernel.start(NET + " --conns-per-peer 4");
        }
        for (int life = 0; life < 20; life++) {
            jlnet.start("--nid " + ours + " --conns-per-peer 4");
            jlnet.cli("discover " + theirs).ok();
            jlnet.call("stop").ok();
        }
        assertConnections(0);

        jlnet.start("--nid " + ours + " --conns-per-peer 4");
        assertEachPingsTheOther(ours, theirs);
        assertConnections(9);
    }

    /** jlnet runs in guest 1 here, whose card is made to report no speed. */
    @ParameterizedTest(name = "the kernel takes {0} of each type")
    @CsvSource({"1, 3", "4, 7"})
    void ioThreadsMoveCheckedBulkAndAskForMoreConnections(int accepted, int connections) {
        kernel.start(NET + " --conns-per-peer " + accepted);
        String speed = "/sys/class/net/eth0/speed";
        bed.one().sh("echo -1 >/tmp/speed; mount --bind /tmp/speed " + speed).ok();
        Agent inGuest = bed.one().agent().start(NET + " --io-threads 3");
        bed.one().sh("umount " + speed).ok();
        for (String test : List.of("write", "read")) {
            long mebibytes = 0;
            for (int run = 0; run < 40 && mebibytes < 40; run++) {
                Map<String, Object> result = JsonReader.read(inGuest.cli(
                                "selftest --json --warm-up 0 --seconds 2 --timeout 60 --size 1M --check full --test "
                                        + test + " --to " + THEIRS)
                        .ok());
                assertThat(result).containsEntry("errors", 0L);
                mebibytes += (Long) result.get("operations");
            }
            assertConnections(connections);
        }

        assertThat(kernel.log()).noneMatch(line -> line.contains("LNetError"));
        inGuest.call("stop").ok();
    }

    @Test
    void aRestartThatTheKernelMissedIsDialledFromTheSamePorts() {
        kernel.start(NET + " --conns-per-peer 1");
        jlnet.start("--nid " + OURS + " --conns-per-peer 1")
                .cli("ping " + THEIRS)
                .ok();
        assertConnections(3);
        bed.two().cut();
        jlnet.cli("peer del --prim_nid " + THEIRS).ok();
        jlnet.call("stop").ok();
        bed.two().mend();

        jlnet.start("--nid " + OURS + " --conns-per-peer 1");

        assertEachPingsTheOther(OURS, THEIRS);
        assertConnections(3);
    }

    @Test
    void refusalsOfFurtherConnectionsEndTheDialling() {
        kernel.start(NET + " --conns-per-peer 2");
        jlnet.start("--nid " + OURS + " --conns-per-peer 127");

        Load.checkedBothWays(jlnet, THEIRS);

        assertConnections(5);
    }

    @Test
    void aKernelGetsMoreConnectionsThanJlnetWouldDial() {
        kernel.sh("rmmod ksocklnd; insmod ksocklnd.ko conns_per_peer=130").ok();
        kernel.start(NET);
        jlnet.start("--nid " + OURS);

        Eventually.holds(() -> {
            kernel.sh("lnetctl ping --timeout 30 " + OURS).ok();
            assertThat(bed.sh("ss -Htn state established sport = 988").ok().lines())
                    .hasSize(261);
        });

        Load.checkedBothWays(jlnet, THEIRS);
    }

    @Test
    void aVersion3SetMayStayPartial() {
        kernel.start(NET);
        jlnet.start("--nid " + OURS).cli("set max_connections 1").ok();
        assertEachPingsTheOther(OURS, THEIRS);
        Load.checkedBothWays(jlnet, THEIRS);
        dropNewConnections("input");

        hurryTheKernel();
        bed.sh("sleep 3").ok();

        assertConnections(1);
        jlnet.call("stop").ok();
        assertConnections(0);
    }

    @Test
    void aDialThatHasNotSaidHelloGivesWayToALowerNid() {
        kernel.start(NET + " --conns-per-peer 1");
        dropNewConnections("output");
        jlnet.start("--nid " + OURS).cli("ping --timeout 1 " + THEIRS).failed();

        kernel.sh("lnetctl ping --timeout 30 " + OURS).ok();

        assertEachPingsTheOther(OURS, THEIRS);
        assertConnections(3);
    }

    @Test
    void dialsForAWrongNetAreRepeatedWithoutAPauseAndAnsweredWithOurNid() {
        kernel.start(NET);
        kernel.sh("lnetctl net add --net tcp8 --if eth0").ok();
        jlnet.start("--nid " + OURS).cli("net add --nid " + OURS + "7").ok();

        for (int i = 0; i < 50; i++) {
            assertThat(jlnet.cli("ping " + THEIRS + "7").failed()).contains("peer-refused");
        }
        kernel.sh("lnetctl ping --timeout 5 " + OURS + "8").failed();

        assertThat(kernel.sh("dmesg").ok()).contains("claimed they were 12345-" + OURS + ";");
        assertEachPingsTheOther(OURS, THEIRS);
    }

    /** Returns once 10 MB have moved. The agent takes no command until the run has ended, as it may in failure. */
    private CompletableFuture<Outcome> startLoad(String test) {
        var load = CompletableFuture.supplyAsync(
                () -> jlnet.cli("selftest --to %s --test %s --size 1M --concurrency 8 --seconds 10 --timeout 10"
                        .formatted(THEIRS, test)),
                task -> new Thread(task).start());
        Eventually.holds(
                () -> assertThat(kernel.sh("lnetctl stats show").ok()).containsPattern("(send|recv)_length: +\\d{8}"));
        return load;
    }

    @Test
    void theKernelNoticesAResetWithoutItsSearchForTimeouts() {
        kernel.start(NET + " --conns-per-peer 1");
        // It then takes two minutes to look at every peer.
        setSocklnd("sock_timeout", 1000);
        jlnet.start("--nid " + OURS + " --conns-per-peer 1");
        for (int round = 0; round < 3; round++) {
            jlnet.cli("ping " + THEIRS).ok();
            assertConnections(3);

            jlnet.cli("peer del --prim_nid " + THEIRS).ok();

            assertThat(kernel.sh("sleep 1; lctl --net tcp conn_list").ok()).contains("<no connections>");
        }
    }

    @Test
    void aResetInMidTransferIsFollowedByADialAtOnce() {
        kernel.start(NET);
        jlnet.start("--nid " + OURS);
        var load = startLoad("write");

        bed.sh(Guest.java(Main.class) + " peer del --prim_nid " + THEIRS).ok();

        load.join();
        assertEachPingsTheOther(OURS, THEIRS);
    }

    /** To the kernel this is also a message that is held for too long, and zero-copy ACKs that come too late. */
    @ParameterizedTest
    @ValueSource(strings = {"read", "write"})
    void aPauseInMidTransferOutlastsTheKernelsTimeout(String test) {
        kernel.start(NET);
        jlnet.start("--nid " + OURS).cli("ping " + THEIRS).ok();
        setSocklnd("zc_min_payload", 16);
        hurryTheKernel();
        var load = startLoad(test);

        bed.sh("kill -STOP " + jlnet.pid()).ok();
        try {
            bed.sh("sleep 8").ok();
        } finally {
            bed.sh("kill -CONT " + jlnet.pid()).ok();
        }

        load.join();
        assertEachPingsTheOther(OURS, THEIRS);
    }

    @Test
    void aNodeOnAHighPortHasOneConnectionAndRedialsUnasked() {
        kernel.sh("rmmod ko2iblnd ksocklnd lnet; insmod lnet.ko accept=all; insmod ko2iblnd.ko; insmod ksocklnd.ko")
                .ok();
        kernel.start(NET);
        setSocklnd("keepalive", 1);
        try (var nobody = new Agent(bed, bed.one(), Agent.User.NOBODY)) {
            nobody.start(NET).cli("ping --timeout 30 " + THEIRS).ok();
            Load.checked(nobody, THEIRS, "read", 65536, 2);
            assertConnections(1);

            kernel.sh("lctl --net tcp disconnect").ok();
            assertConnections(1);
            kernel.stop();
            kernel.start(NET);
            assertConnections(1);

            nobody.cli("ping --timeout 30 " + THEIRS).ok();
            nobody.call("stop").ok();
        }
    }
}

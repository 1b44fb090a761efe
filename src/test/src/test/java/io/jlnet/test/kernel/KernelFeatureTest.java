package io.jlnet.test.kernel;

import static io.jlnet.test.kernel.Figures.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Capture;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Guest;
import io.jlnet.test.guest.Outcome;
import io.jlnet.test.guest.QueuePairRow;
import io.jlnet.test.guest.QuickStart;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What concerns one driver or one host only, for each version. The kernel is in guest 2. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelFeatureTest {
    private static final String FOUR_QUEUE_PAIRS = "--net o2ib --if eth0 --conns-per-peer 4";

    private final String version;
    private KernelLnet kernel;

    KernelFeatureTest(String version) {
        this.version = version;
    }

    @BeforeEach
    void load(Bed bed) {
        kernel = new KernelLnet(bed.two(), version);
    }

    @AfterEach
    void unload() {
        kernel.close();
    }

    @Test
    void theQuickStartWorksInBothDirections(Bed bed) {
        Guest one = bed.one();
        kernel.start(FOUR_QUEUE_PAIRS);
        try {
            QuickStart.addNet(one);
            QuickStart.pingAndList(one, bed.two());
            QuickStart.assertFourConnections(kernel.sh("lctl --net o2ib conn_list"), one);

            kernel.stop();
            Eventually.holds(() -> assertThat(one.queuePairs()).isEmpty());
            kernel.start(FOUR_QUEUE_PAIRS);
            kernel.ping("10.77.0.1@o2ib");
            Eventually.holds(() -> QuickStart.assertFourConnections(kernel.sh("lctl --net o2ib conn_list"), one));
            QuickStart.assertFourConnections(one.jlnetctl("conn_list --net o2ib"), bed.two());
        } finally {
            one.agent().cli("lnet unconfigure").ok();
        }
    }

    @ParameterizedTest(name = "jlnet dials {0}")
    @ValueSource(booleans = {true, false})
    void eachOfFourQueuePairsCarriesTraffic(boolean jlnetDials, Bed bed) {
        Agent jlnet = bed.one().agent().start(FOUR_QUEUE_PAIRS);
        kernel.start(FOUR_QUEUE_PAIRS);
        (jlnetDials ? jlnet.cli("discover 10.77.0.2@o2ib") : kernel.dial("lnetctl discover 10.77.0.1@o2ib")).ok();
        QueuePairRow.assertFourCarry(
                bed.one(), bed.two(), () -> Load.checked(jlnet, "10.77.0.2@o2ib", "read", 65536, 8));
    }

    /** A Soft-RoCE device reaches only its own rail, so o2ib needs a net for each. */
    @ParameterizedTest
    @CsvSource({"o2ib, o2ib1", "tcp, tcp"})
    void theKernelUsesBothRailsOfAJlnetPeer(String first, String second, Bed bed) {
        Agent jlnet = bed.one().agent().start("--net " + first + " --if eth0");
        jlnet.cli("net add --net " + second + " --if eth1").ok();
        jlnet.cli("selftest serve").ok();
        kernel.start("--net " + first + " --if eth0");
        kernel.sh("lnetctl net add --net " + second + " --if eth1").ok();

        var lst = new Lst(kernel, bed.two().nid(first), bed.one().nid(first));
        lst.addBothWays(List.of("--loop 2 --concurrency 4 brw read check=full size=1M"));
        lst.add("kernel", "jlnet", List.of("--loop 2 --concurrency 4 brw write check=full size=1M"));
        lst.runToItsEnd();
        lst.assertNoErrors();
        lst.end();

        String theirs = kernel.sh("lnetctl peer show -v 2 --nid " + bed.one().nid(first))
                .ok();
        String ours = jlnet.cli("net show -v 2").ok();
        for (String nid : List.of(bed.one().nid(first), "10.77.1.1@" + second)) {
            // Pings and discovery put one or two at most.
            String puts = "(?s)- nid: " + nid + "\n.*?%s_stats:\\s+put: +";
            assertThat(number(theirs, puts.formatted("sent"))).as(theirs).isGreaterThan(4);
            assertThat(number(ours, puts.formatted("received"))).as(ours).isGreaterThan(4);
        }
    }

    @Test
    void zeroCopyRequestsAreAcknowledged(Bed bed) throws IOException {
        Agent jlnet = bed.one().agent().start("--net tcp --if eth0");
        kernel.start("--net tcp --if eth0");
        kernel.sh("echo 16 >/sys/module/ksocklnd/parameters/zc_min_payload").ok();
        try (var capture = new Capture(bed, "zero-copy-" + version)) {
            // An unanswered request would hold its credit, and the kernel has eight.
            Load.checked(jlnet, "10.77.0.2@tcp", "read", 1024, 32);
            Eventually.holds(() -> assertThat(capture.values(
                            "ip.src == 10.77.0.2 && lnet.ksm_zc_req_cookie > 1", "lnet.ksm_zc_req_cookie"))
                    .hasSizeGreaterThan(8));
        }
        Load.checked(jlnet, "10.77.0.2@tcp", "read", 1048576, 4);
        Eventually.holds(() -> assertThat(kernel.sh("lnetctl stats show").ok())
                .containsPattern("msgs_alloc: +0\n")
                .containsPattern(" errors: +0\n")
                .containsPattern("resend_count: +0\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"o2ib", "tcp"})
    void theKernelsNidIsRefusedAndASecondAddressWorks(String net, Bed bed) {
        Guest host = bed.two();
        kernel.start("--net " + net + " --if eth0");
        Agent jlnet = host.agent();
        jlnet.call("start").ok();
        assertThat(jlnet.cli("net add --net " + net + " --if eth0").failed()).contains("nid-in-use", "kernel");
        assertThat(jlnet.cli("net show").ok()).doesNotContain("10.77.0.2@");

        String second = host.secondNid(net);
        Outcome added = jlnet.cli("net add --net " + net + " --nid " + second);
        if (net.equals("tcp") && host.sh("ss -Hltn").ok().matches("(?s).* (\\*|0.0.0.0|\\[::]):988 .*")) {
            // 2.15 listens on the wildcard address, which leaves port 988 to nobody else on the host.
            assertThat(added.failed()).contains("port-in-use", "988");
            return;
        }
        added.ok();
        Agent remote = bed.one().agent().start("--net " + net + " --if eth0");
        assertThat(remote.cli("ping " + second).ok()).isEqualTo(QuickStart.pingAnswer(second));
        assertThat(remote.cli("ping " + host.nid(net)).ok()).isEqualTo(QuickStart.pingAnswer(host.nid(net)));
        assertThat(jlnet.cli("ping " + host.nid(net)).ok()).isEqualTo(QuickStart.pingAnswer(host.nid(net)));
    }

    @Test
    void requirePrivilegedPortAdmitsTheKernelButNoUnprivilegedUser(Bed bed) throws IOException {
        Agent strict = bed.one().agent();
        String options = "options lnet networks=o2ib(eth0)\noptions ko2iblnd require_privileged_port=1\n";
        strict.call("start " + Files.writeString(bed.sharedFile("strict.conf"), options))
                .ok();
        try (var user = new Agent(bed, bed.two(), Agent.User.NOBODY)) {
            user.start("--net o2ib --if eth0");
            assertThat(user.cli("ping --timeout 30 10.77.0.1@o2ib").failed()).contains("require_privileged_port");
            user.call("stop").ok();
        }
        kernel.start("--net o2ib --if eth0");
        kernel.sh("for try in 1 2 3; do lctl ping 10.77.0.1@o2ib 30 && exit; done; false")
                .ok();
    }

    @Test
    void anUnprivilegedNodeWorksWithTheKernelButCannotTakeItsNid(Bed bed) {
        kernel.start("--net o2ib --if eth0");
        try (var remote = new Agent(bed, bed.one(), Agent.User.NOBODY)) {
            remote.start("--net o2ib --if eth0");
            assertThat(remote.cli("net show").ok()).contains("dial_only");
            assertThat(remote.cli("ping --timeout 30 10.77.0.2@o2ib").ok()).contains("- nid: 10.77.0.2@o2ib");
            // More checked transfers at once than its locked memory has room for.
            remote.cli("selftest serve").ok();
            Load.checked(remote, "10.77.0.2@o2ib", "read", Node.MTU, 8);
            var lst = new Lst(kernel, "10.77.0.2@o2ib", "10.77.0.1@o2ib");
            lst.addBothWays(List.of("--loop 1 --concurrency 8 brw write check=full size=1M"));
            lst.runToItsEnd();
            lst.assertNoErrors();
            lst.end();
            remote.call("stop").ok();
        }
        try (var neighbour = new Agent(bed, bed.two(), Agent.User.NOBODY)) {
            neighbour.start("--net o2ib --if eth0");
            assertThat(neighbour.cli("ping --timeout 30 10.77.0.2@o2ib").failed())
                    .contains("one-node-per-address", "kernel LNet may hold");
            neighbour.call("stop").ok();
        }
    }
}

package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** IPv6 NIDs between jlnet in guest 1 and the kernel in guest 2. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelIpv6Test {
    private static final String OURS = "fd77::1@tcp";
    private static final String THEIRS = "fd77::2@tcp";
    /** Enough for a ping reply to count as bulk. */
    private static final int FURTHER_NETS = 38;

    private final String version;
    private Agent jlnet;
    private KernelLnet kernel;

    KernelIpv6Test(String version) {
        this.version = version;
    }

    @BeforeEach
    void load(Bed bed) {
        bed.both(guest -> guest.sh("ip address replace fd77::" + guest.number() + "/64 dev eth0 nodad")
                .ok());
        jlnet = bed.one().agent();
        kernel = new KernelLnet(bed.two(), version);
    }

    @AfterEach
    void unload(Bed bed) {
        kernel.close();
        bed.both(guest -> guest.sh("ip address del fd77::" + guest.number() + "/64 dev eth0")
                .ok());
    }

    private void startKernelOnIpv6() {
        assumeTrue(
                kernel.sh("lnetctl lnet configure --large; lnetctl net show")
                        .out()
                        .contains("0@lo"),
                version + " has no IPv6 NIDs");
        kernel.sh("lnetctl net add --net tcp --if eth0").ok();
    }

    @ParameterizedTest(name = "jlnet dials {0}")
    @ValueSource(booleans = {true, false})
    void eachPingsAndDiscoversTheOther(boolean jlnetDials) {
        startKernelOnIpv6();
        kernel.sh("lnetctl net add --nid 10.77.1.2@tcp1").ok();
        jlnet.start("--nid " + OURS).cli("net add --net tcp1 --if eth1").ok();
        String[] ours = {"primary nid: " + OURS, "- nid: " + OURS, "- nid: 10.77.1.1@tcp1"};
        String[] theirs = {"primary nid: " + THEIRS, "- nid: " + THEIRS, "- nid: 10.77.1.2@tcp1"};

        (jlnetDials ? jlnet.cli("discover " + THEIRS) : kernel.sh("lnetctl discover " + OURS)).ok();

        // The side that did not ask learns by the push.
        Eventually.holds(() -> assertThat(kernel.sh("lnetctl peer show").ok()).contains(ours));
        Eventually.holds(() -> assertThat(jlnet.cli("peer show").ok()).contains(theirs));
        assertThat(kernel.sh("lnetctl ping --timeout 30 " + OURS).ok()).contains(ours);
        assertThat(jlnet.cli("ping " + THEIRS).ok()).contains(theirs);
        assertThat(jlnet.cli("conn_list -v --net tcp").ok()).contains("version=4");
    }

    /** The kernel's selftest cannot answer an IPv6 NID, so a long ping reply is the largest payload to be had. */
    @Test
    void longListsOfNidsMoveBothWaysAsBulkWithZeroCopyRequests() {
        startKernelOnIpv6();
        kernel.sh("""
                echo 16 >/sys/module/ksocklnd/parameters/zc_min_payload
                for net in $(seq %d); do lnetctl net add --net tcp$net --if eth0; done
                """.formatted(FURTHER_NETS)).ok();
        jlnet.start("--nid " + OURS);
        IntStream.rangeClosed(1, FURTHER_NETS)
                .forEach(net -> jlnet.cli("net add --nid " + OURS + net).ok());

        // An unanswered request would hold its credit, and the kernel has eight.
        for (int i = 0; i < 10; i++) {
            assertThat(jlnet.cli("ping " + THEIRS).ok()).contains(nidLines(THEIRS));
        }
        assertThat(kernel.sh("lnetctl ping --timeout 30 " + OURS).ok()).contains(nidLines(OURS));
        Eventually.holds(() -> assertThat(kernel.sh("lnetctl stats show").ok())
                .containsPattern("msgs_alloc: +0\n")
                .containsPattern(" errors: +0\n"));
    }

    private static List<String> nidLines(String first) {
        return IntStream.rangeClosed(1, FURTHER_NETS)
                .mapToObj(net -> "- nid: " + first + net + "\n")
                .toList();
    }

    @Test
    void aHighPortIsRefusedWithoutHarmToTheKernel(Bed bed) {
        kernel.sh("rmmod ko2iblnd ksocklnd lnet; insmod lnet.ko accept=all; insmod ko2iblnd.ko; insmod ksocklnd.ko")
                .ok();
        startKernelOnIpv6();
        try (var nobody = new Agent(bed, bed.one(), Agent.User.NOBODY)) {
            nobody.start("--nid " + OURS);
            assertThat(nobody.cli("ping " + THEIRS).failed()).contains("high-port-refused", "below 1024");
            nobody.call("stop").ok();
        }
    }

    @Test
    void aKernelOnIpv4ReadsANodeThatHasBothKindsOfNid() {
        kernel.start("--net tcp --if eth1");
        jlnet.start("--nid " + OURS + "1").cli("net add --net tcp --if eth1").ok();

        assertThat(kernel.sh("lnetctl ping --timeout 30 10.77.1.1@tcp").ok()).contains("- nid: 10.77.1.1@tcp\n");
        assertThat(kernel.sh("lnetctl discover 10.77.1.1@tcp").ok()).containsIgnoringCase("Multi-Rail: True");
        Load.checked(jlnet, "10.77.1.2@tcp", "write", 65536, 2);
    }
}

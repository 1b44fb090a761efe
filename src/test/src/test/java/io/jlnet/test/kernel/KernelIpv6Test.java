package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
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
        kernel.sh("lnetctl net add --net tcp --if eth0; insmod lnet_selftest.ko")
                .ok();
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

    @Test
    void checkedBulkMovesBothWays() {
        startKernelOnIpv6();
        jlnet.start("--nid " + OURS);

        Load.checked(jlnet, THEIRS, "read", Node.MTU, 4);
        Load.checked(jlnet, THEIRS, "write", Node.MTU, 4);
    }

    @Test
    void aHighPortIsRefusedWithoutHarmToTheKernel(Bed bed) {
        kernel.sh("rmmod ko2iblnd ksocklnd lnet; insmod lnet.ko accept=all; insmod ko2iblnd.ko; insmod ksocklnd.ko")
                .ok();
        startKernelOnIpv6();
        try (var nobody = new Agent(bed, bed.one(), Agent.User.NOBODY)) {
            nobody.start("--nid " + OURS);
            assertThat(nobody.cli("ping " + THEIRS).failed()).contains("peer-refused", "below 1024");
            nobody.call("stop").ok();
        }
    }

    @Test
    void aKernelOnIpv4ReadsANodeThatHasBothKindsOfNid() {
        kernel.start("--net tcp1 --if eth1");
        jlnet.start("--nid " + OURS).cli("net add --net tcp1 --if eth1").ok();

        assertThat(kernel.sh("lnetctl ping --timeout 30 10.77.1.1@tcp1").ok()).contains("- nid: 10.77.1.1@tcp1");
        assertThat(kernel.sh("lnetctl discover 10.77.1.1@tcp1").ok()).containsIgnoringCase("Multi-Rail: True");
        Load.checked(jlnet, "10.77.1.2@tcp1", "write", 65536, 2);
    }
}

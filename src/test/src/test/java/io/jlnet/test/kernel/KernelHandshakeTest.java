package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Capture;
import io.jlnet.test.guest.CmFilter;
import io.jlnet.test.guest.Eventually;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What jlnet's o2ib driver does and no kernel would. jlnet is in guest 1, and the kernel in guest 2. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelHandshakeTest {
    private static final String NET = "--net o2ib --if eth0";

    private final String version;
    private Bed bed;
    private Agent jlnet;
    private KernelLnet kernel;
    private boolean canUnload = true;
    private String ourNid;
    private String kernelNid;

    KernelHandshakeTest(String version) {
        this.version = version;
    }

    @BeforeEach
    void load(Bed shared) {
        bed = shared;
        kernel = new KernelLnet(bed.two(), version);
        kernel.start(NET);
        jlnet = bed.one().agent().start(NET);
        ourNid = bed.one().nid("o2ib");
        kernelNid = bed.two().nid("o2ib");
    }

    @AfterEach
    void unload() {
        if (canUnload) {
            kernel.close();
        } else {
            bed.two().reboot();
        }
    }

    @Test
    void jlnetEndsAConnectionThatOnlyTheKernelKnowsToBeEstablished() {
        // On Soft-RoCE, 2.15 can keep for ever a queue pair that any peer disconnects while a send is unacknowledged.
        canUnload = !version.startsWith("2.15");
        try (var filter = CmFilter.passingOnlyRequests(bed.one())) {
            // With 7 retries Soft-RoCE keeps the connection, though nothing acknowledges the ping.
            kernel.sh("echo 7 >/sys/module/ko2iblnd/parameters/retry_count\n" + "lnetctl ping --timeout 2 " + ourNid
                            + " >/dev/null 2>&1 &")
                    .ok();
            Eventually.holds(() -> assertThat(connectionsOfKernel()).contains(ourNid));
            assertThat(filter.hasDropped()).isTrue();

            jlnet.call("stop").ok();

            Eventually.holds(() -> assertThat(connectionsOfKernel()).doesNotContain(ourNid));
        }
    }

    /** A kernel would reject one of the two. The later connection also makes jlnet send a NOOP on the earlier one. */
    @Test
    void bothDialAtOnceAndJlnetAccepts() {
        try (var filter = CmFilter.losingRequests(bed.two())) {
            jlnet.cli("ping --timeout 1 " + kernelNid).failed();
            Eventually.holds(() -> assertThat(filter.hasDropped()).isTrue());
            kernel.ping(ourNid);
        }

        Eventually.holds(() -> assertThat(connectionsOfKernel().lines()).hasSize(2));
        Load.checkedBothWays(jlnet, kernelNid);
    }

    /** With a second path to the peer, writes go in steps, and a path under suspicion is sent empty writes. */
    @Test
    void jlnetProbesAPathWithEmptyWrites() throws IOException {
        jlnet.cli("net add --net tcp --if eth1").ok();
        kernel.sh("lnetctl net add --net tcp --if eth1").ok();
        jlnet.cli("discover " + kernelNid).ok();
        Load.checked(jlnet, kernelNid, "write", 1 << 20, 2);
        var before = bed.two().queuePairs();

        // The kernel's device still acknowledges, and its LNet answers nothing.
        kernel.sh("lctl net_drop_add -s '*@o2ib' -d '*@o2ib' -r 1").ok();
        try (var capture = new Capture(bed, "empty-writes-" + version)) {
            jlnet.call("flood " + kernelNid).ok();
            Eventually.holds(() -> assertThat(capture.values("infiniband.reth.dmalen == 0", "ip.src"))
                    .contains("10.77.0.1"));
        }
        kernel.sh("lctl net_drop_del -a").ok();

        assertThat(bed.two().queuePairs()).zipSatisfy(before, (now, earlier) -> {
            assertThat(now.number()).isEqualTo(earlier.number());
            assertThat(now.state()).isEqualTo("RTS");
        });
        jlnet.cli("ping --timeout 30 " + kernelNid).ok();
    }

    private String connectionsOfKernel() {
        return kernel.sh("lctl --net o2ib conn_list").ok();
    }
}

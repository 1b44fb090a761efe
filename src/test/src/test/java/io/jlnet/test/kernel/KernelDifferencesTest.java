package io.jlnet.test.kernel;

import static io.jlnet.test.kernel.Figures.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What jlnet does above its drivers and no kernel would. jlnet is on the host, and so far faster than the kernel. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelDifferencesTest {
    private static final String OURS = "10.77.1.254@tcp";
    private static final String KERNELS = "10.77.1.2@tcp";
    private static final String NET = "--net tcp --if eth1";

    /** With the fewest router buffers that it takes, and soon ready to forward. */
    private static final String SMALL_ROUTER =
            "large_router_buffers=256 small_router_buffers=4096 alive_router_check_interval=1 router_ping_timeout=3";

    /** The most that a kernel takes of one peer. */
    private static final int MOST_NIDS = 199;

    private final String version;
    private KernelLnet kernel;
    private Agent jlnet;

    KernelDifferencesTest(String version) {
        this.version = version;
    }

    @BeforeEach
    void load(Bed bed) {
        jlnet = Agent.onHost(bed).start("--nid " + OURS);
        kernel = new KernelLnet(bed.two(), version, SMALL_ROUTER);
        kernel.start(NET);
    }

    @AfterEach
    void unload() {
        try (Agent ending = jlnet) {
            kernel.close();
            ending.call("stop").ok();
        }
    }

    /** One after another, since loading the kernel's modules takes as long as any of them. */
    @Test
    void discoveryAndProbesLeaveTheKernelsRecordSound() {
        aListThatChangesFastIsFollowed();
        aPushWithoutDiscoveryReplacesTheRecord();
        pingsWhileItsMessagesAreHeldCostTheKernelNothing();
    }

    /** The first messages do not wait for discovery, and the lists are not grouped by net. */
    private void aListThatChangesFastIsFollowed() {
        Load.run(jlnet, KERNELS, "--test ping");
        List<String> nids = new ArrayList<>(List.of(OURS));
        for (int size : List.of(4, 8, 12, MOST_NIDS)) {
            while (nids.size() < size) {
                int index = nids.size() - 1;
                String nid = "10.77." + index / 2 % 2 + ".254@tcp" + (1 + index / 4 * 2 + index % 2);
                jlnet.cli("net add --nid " + nid).ok();
                nids.add(nid);
            }
            Eventually.holds(() -> assertThat(recordedNids()).containsExactlyInAnyOrderElementsOf(nids));
        }
        nids.stream()
                .skip(1)
                .map(nid -> nid.substring(nid.indexOf('@') + 1))
                .distinct()
                .forEach(net -> jlnet.cli("net del --net " + net).ok());
        Eventually.holds(() -> assertThat(recordedNids()).containsExactly(OURS));
    }

    /** As a dial-only node does too, ahead of its first message. */
    private void aPushWithoutDiscoveryReplacesTheRecord() {
        jlnet.call("stop").ok();
        jlnet.start("--nid " + OURS).cli("set discovery 0").ok();
        Load.checkedBothWays(jlnet, KERNELS);
        assertThat(record()).containsIgnoringCase("Multi-Rail: false");
        jlnet.cli("set discovery 1").ok();
        Load.checkedBothWays(jlnet, KERNELS);
        Eventually.holds(() -> assertThat(record()).containsIgnoringCase("Multi-Rail: true"));
    }

    private void pingsWhileItsMessagesAreHeldCostTheKernelNothing() {
        String pings = "(?s)received_stats:.*?get: +";
        double before = number(record(), pings);
        jlnet.cli("fault delay add -s " + KERNELS + " -d * -r 1 -m GET -l 3").ok();
        assertThat(kernel.sh("lnetctl ping --timeout 30 " + OURS).ok()).contains("- nid: " + OURS);
        Eventually.holds(() -> assertThat(kernel.sh("lnetctl stats show").ok())
                .containsPattern("msgs_alloc: +0\n")
                .containsPattern("response_timeout_count: +0\n"));
        assertThat(number(record(), pings) - before).isGreaterThan(2);
        assertThat(record()).containsPattern("health value: +1000");
    }

    /** The kernel could not unload selftest if a session had ended under its RPCs. */
    @Test
    void selftestUnloadsAfterARunThatWasCutShort() {
        Load.run(jlnet, KERNELS, "--test ping --concurrency 1024");
        assertThat(jlnet.cli("selftest --to " + KERNELS + " --size 1M --concurrency 1024 --timeout 4 --seconds 60")
                        .failed())
                .contains("timed-out");
        Eventually.holds(() -> assertThat(kernel.sh("lnetctl stats show").ok()).containsPattern("msgs_alloc: +0\n"));
        kernel.sh("rmmod lnet_selftest >/dev/null 2>&1 &").ok();
        Eventually.holds(() -> assertThat(kernel.sh("lsmod").ok()).doesNotContain("lnet_selftest"));
    }

    /** jlnet checks a gateway again as soon as its connection ends, and often while its route is down. */
    @Test
    void aRouterShutsDownWhileItIsChecked() {
        jlnet.cli("set alive_router_check_interval 1").ok();
        jlnet.cli("route add --net o2ib --gateway " + KERNELS).ok();
        for (int round = 0; round < 3; round++) {
            kernel.sh("lnetctl set routing 1").ok();
            awaitRoute("state: up");
            if (round > 0) {
                kernel.sh("lnetctl set routing 0").ok();
                awaitRoute("routing turned off");
            }
            kernel.stop();
            awaitRoute("does not answer");
            kernel.start(NET);
        }
    }

    private void awaitRoute(String words) {
        Eventually.holds(() -> assertThat(jlnet.cli("route show -v").ok()).contains(words));
    }

    private String record() {
        return kernel.sh("lnetctl peer show -v 3 --nid " + OURS).ok();
    }

    private List<String> recordedNids() {
        return Pattern.compile("- nid: (\\S+)")
                .matcher(kernel.sh("lnetctl peer show --nid " + OURS).ok())
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}

package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking a net down while its transfers are stuck on a silently dead link. */
@GuestTier
class TeardownTest {
    @ParameterizedTest
    @ValueSource(strings = {"o2ib", "tcp"})
    void netDelIsPromptAndReleasesEverything(String net, Bed bed) {
        Agent agent = warmedUp(bed, net);
        agent.call("start").ok();
        String before = resources(bed.one());
        agent.cli("net add --net " + net + " --if eth0 --conns-per-peer 4").ok();
        removeWhileStuck(bed, net, "net del --net " + net, before);
        Eventually.holds(() -> assertThat(resources(bed.one())).isEqualTo(before));
    }

    @ParameterizedTest
    @ValueSource(strings = {"o2ib", "tcp"})
    void unconfigureIsPromptAndReleasesEverything(String net, Bed bed) {
        Agent agent = warmedUp(bed, net);
        String before = resources(bed.one());
        agent.start("--net " + net + " --if eth0 --conns-per-peer 4");
        removeWhileStuck(bed, net, "lnet unconfigure", before);
        agent.call("stop").ok();
        Eventually.holds(() -> assertThat(resources(bed.one())).isEqualTo(before));
    }

    /** The JDK and librdmacm open a few descriptors once for the whole process. */
    private static Agent warmedUp(Bed bed, String net) {
        bed.both(guest -> guest.agent().start("--net " + net + " --if eth0 --conns-per-peer 4"));
        Agent agent = bed.one().agent();
        agent.cli("ping " + bed.two().nid(net)).ok();
        agent.call("stop").ok();
        return agent;
    }

    private static void removeWhileStuck(Bed bed, String net, String command, String before) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        agent.call("flood " + bed.two().nid(net)).ok();
        Eventually.holds(() -> assertThat(agent.call("flood-state").ok()).isEqualTo("flowing"));
        String during = resources(guest);
        assertThat(during).isNotEqualTo(before);
        if (net.equals("o2ib")) {
            assertThat(guest.queuePairs()).hasSize(4);
            assertThat(during).doesNotContainPattern("VmPin:\\s+0 kB");
        }
        guest.cut();
        assertThat(agent.call("flood-state").ok()).isEqualTo("flowing");

        Eventually.inFiveSeconds(() -> {
            agent.cli(command).ok();
            Eventually.holds(() -> assertThat(agent.call("flood-state").ok()).isEqualTo("released"));
        });
        assertThat(guest.queuePairs()).isEmpty();
        assertThat(resources(guest)).containsPattern("VmPin:\\s+0 kB");
    }

    /** Lists the guest's RDMA objects, and the agent's pinned memory, descriptors and threads. */
    private static String resources(Guest guest) {
        Agent agent = guest.agent();
        return guest.sh("""
                        rdma resource show
                        grep VmPin /proc/%1$d/status
                        find /proc/%1$d/fd -type l -printf '%%l\\n' | sed '/\\.jar$/d; s/\\[[0-9]*\\]//' | sort
                        """.formatted(agent.pid())).ok() + agent.call("threads").ok();
    }
}

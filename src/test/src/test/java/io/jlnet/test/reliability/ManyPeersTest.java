package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.jlnet.test.contract.LoopbackNodes;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A node in a process of its own, and peers that all connect at once. Times are printed, and never judged. */
@Tag("slow")
class ManyPeersTest {
    /** The peers' process has 7 for each. */
    private static final int DESCRIPTORS_NEEDED = 8000;

    @Test
    @Timeout(600)
    void aThousandPeersCostNoMoreEachThanAHundred(@TempDir Path folder) throws Exception {
        long limit =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
        assumeTrue(limit >= DESCRIPTORS_NEEDED, "needs a hard limit of " + DESCRIPTORS_NEEDED + " descriptors");
        Journal journal = new Journal(folder);
        Map<Gauge, Long> hundred = costOf(100, journal);
        Map<Gauge, Long> thousand = costOf(1000, journal);
        journal.assertNoFault();
        // A burst may also grow the buffers for requests, to 16 MiB at most.
        assertThat(thousand.get(Gauge.HEAP)).isLessThan(10 * hundred.get(Gauge.HEAP) + (16 << 10));
        // The 64 KiB of each call that runs, and nothing for a connection.
        assertThat(thousand.get(Gauge.DIRECT)).isLessThan(1000 * 64 + Gauge.DIRECT.slack);
        assertThat(thousand.get(Gauge.DESCRIPTORS)).isBetween(1000L, 3000L);
        assertThat(thousand.get(Gauge.THREADS)).isLessThanOrEqualTo(hundred.get(Gauge.THREADS) + 64);
    }

    /** Returns by how much the gauges of a new node rise. */
    private static Map<Gauge, Long> costOf(int count, Journal journal) throws Exception {
        int port = new LoopbackNodes().port();
        try (Remote server = Remote.loadNode(LoopbackNodes.freshNid(), port, journal);
                Remote peers = Remote.peersOf(server.nid, port, journal, count)) {
            Map<Gauge, Long> before = server.gauges();
            Duration cpuBefore = server.cpuTime();
            long millis = peers.count("go");
            long cpuMillis = server.cpuTime().minus(cpuBefore).toMillis();
            server.ask("idle");
            Map<Gauge, Long> rise = server.gauges();
            rise.replaceAll((gauge, value) -> value - before.get(gauge));
            System.out.println(count + " peers: " + millis + " ms, of the node's CPU " + cpuMillis + " ms, " + rise);
            return rise;
        }
    }
}

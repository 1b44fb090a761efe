package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import java.util.List;

/** jlnet in guest 1 and the kernel in guest 2 on one net, and the steps in the life of their connections. */
record Pair(Agent jlnet, KernelLnet kernel, String net, String ourNid, String kernelNid) {
    Pair(Bed bed, KernelLnet kernel, String net) {
        this(bed.one().agent(), kernel, net, bed.one().nid(net), bed.two().nid(net));
    }

    void jlnetPings() {
        assertThat(jlnet.cli("ping --timeout 30 " + kernelNid).ok()).contains("- nid: " + kernelNid);
    }

    void kernelPings() {
        kernel.ping(ourNid);
    }

    /** Returns jlnet's connections, in detail. */
    List<String> connections() {
        return jlnet.cli("conn_list -v --net " + net)
                .ok()
                .lines()
                .filter(row -> row.contains(kernelNid))
                .toList();
    }

    void awaitQueuePairs(int count, int depth) {
        Eventually.holds(() -> assertThat(connections())
                .hasSize(count)
                .allSatisfy(row -> assertThat(row).contains(" depth=" + depth + " ", "last_error=none")));
    }

    /** A checked MiB each way, whose PUT and GET the kernel starts. */
    void jlnetReadsAndWrites() {
        Load.checked(jlnet, kernelNid, "read", Node.MTU, 1);
        Load.checked(jlnet, kernelNid, "write", Node.MTU, 1);
    }

    /** A checked MiB each way, whose PUT and GET jlnet starts. */
    void kernelReadsAndWrites() {
        jlnet.cli("selftest serve").ok();
        var lst = new Lst(kernel, kernelNid, ourNid);
        lst.add(
                "kernel",
                "jlnet",
                List.of("--loop 1 brw read check=full size=1M", "--loop 1 brw write check=full size=1M"));
        lst.runToItsEnd();
        lst.assertNoErrors();
        lst.end();
    }

    /** Returns once the kernel has destroyed its ends of the connections. */
    void jlnetLeaves() {
        jlnet.call("stop").ok();
        kernel.awaitNoConnections(net);
    }

    void kernelLeaves() {
        kernel.deleteNet(net);
        Eventually.holds(() -> assertThat(connections()).isEmpty());
        jlnet.call("stop").ok();
    }
}

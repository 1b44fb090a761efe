package io.jlnet.test.kernel;

import static io.jlnet.test.kernel.Figures.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Node;
import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Selftest between jlnet in guest 1 and the kernel in guest 2, for each version and driver. */
@KernelTier
@ParameterizedClass(name = "{0} {1}")
@MethodSource("io.jlnet.test.kernel.KernelPeerTest#versionsAndNets")
class KernelSelftestTest {
    /** On either side of what o2ib sends without RDMA, and with a last page that is not whole. */
    private static final List<Integer> ODD_SIZES = List.of(3976, 3984, Node.MTU - 8);

    private final String version;
    private final String net;
    private Agent jlnet;
    private KernelLnet kernel;
    private String ourNid;
    private String kernelNid;

    KernelSelftestTest(String version, String net) {
        this.version = version;
        this.net = net;
    }

    @BeforeEach
    void load(Bed bed) {
        kernel = new KernelLnet(bed.two(), version);
        kernel.start("--net " + net + " --if eth0");
        jlnet = bed.one().agent().start("--net " + net + " --if eth0");
        ourNid = bed.one().nid(net);
        kernelNid = bed.two().nid(net);
    }

    @AfterEach
    void unload() {
        kernel.close();
    }

    @Test
    void jlnetIsConsoleAndClient() {
        assertThat(jlnet.cli("doctor --timeout 30 --peer " + kernelNid).ok()).contains("read: ok", "write: ok");
        Load.run(jlnet, kernelNid, "--test ping");
        // On tcp each of these waits for the kernel's zero-copy acknowledgement.
        jlnet.call("send-file " + kernelNid).ok();
        for (String test : List.of("read", "write")) {
            Load.checked(jlnet, kernelNid, test, Node.MTU, 2);
            Load.run(jlnet, kernelNid, "--test " + test + " --size 1M --check simple --concurrency 1");
            ODD_SIZES.forEach(size -> Load.checked(jlnet, kernelNid, test, size, 1));
        }
        // Only a node that is in no session can be added.
        assertThat(kernel.sh("export LST_SESSION=1; lst new_session theirs; lst add_group self " + kernelNid
                                + "; lst list_group --all self")
                        .ok())
                .contains("Active");
        assertThat(jlnet.cli("selftest --timeout 60 --to " + kernelNid).failed())
                .contains("cause: busy", "'theirs'");
    }

    /** One session after another, since loading the kernel's modules takes as long as any of them. */
    @Test
    void lstIsTheConsole() {
        eachSideIsClientAndServer();
        lstWatchesAndStopsAnEndlessBatch();
        lstShowsOneWrongByteOnEitherClient();
    }

    private void eachSideIsClientAndServer() {
        Lst lst = serve();
        List<String> tests = new ArrayList<>(List.of("--loop 8 --concurrency 2 ping"));
        double bytes = 0;
        for (String test : List.of("--loop 1 brw read", "--loop 1 brw write")) {
            tests.addAll(List.of(test + " check=simple size=1M", test + " check=full size=1M"));
            ODD_SIZES.forEach(size -> tests.add(test + " check=full size=" + size));
            bytes += 2 * Node.MTU + ODD_SIZES.stream().mapToInt(size -> size).sum();
        }
        lst.addBothWays(tests);
        lst.runToItsEnd();
        lst.assertNoErrors();
        String statistics = kernel.sh("lnetctl stats show").ok();
        assertThat(number(statistics, "send_length: +")).isGreaterThan(bytes);
        assertThat(number(statistics, "recv_length: +")).isGreaterThan(bytes);

        assertThat(lst.sh("lst ping --group jlnet")).contains(ourNid, "Active", "interop");
        lst.end();
        Load.run(jlnet, ourNid, "--test ping");
    }

    private void lstWatchesAndStopsAnEndlessBatch() {
        Lst lst = serve();
        lst.addBothWays(List.of("brw write check=simple size=64K"));
        lst.sh("lst run load");
        String rates = lst.sh("lst stat --count 1 --delay 2 --avg kernel jlnet");
        for (String direction : List.of("R", "W")) {
            String figure = "\\[LNet Bandwidth of %s][^L]*?\\[" + direction + "] Avg: +";
            double kernels = number(rates, figure.formatted("kernel"));
            assertThat(number(rates, figure.formatted("jlnet"))).isPositive().isBetween(kernels / 2, kernels * 2);
        }
        assertThat(lst.sh("lst stop load")).contains("Batch is stopped");
        lst.assertNoErrors();
        lst.end();
    }

    private void lstShowsOneWrongByteOnEitherClient() {
        jlnet.cli("selftest serve --stop").ok();
        jlnet.call("corrupt-reads").ok();
        Lst lst = serve();
        for (String client : List.of("kernel", "jlnet")) {
            lst.add(client, "jlnet", List.of("--loop 1 brw read check=full size=1M"));
        }
        lst.runToItsEnd();
        assertThat(lst.errors()).contains(kernelNid + ": [Session 1 brw errors", ourNid + ": [Session 1 brw errors");
        lst.end();
    }

    private Lst serve() {
        jlnet.cli("selftest serve").ok();
        return new Lst(kernel, kernelNid, ourNid);
    }
}

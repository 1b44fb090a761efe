package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A tuned kernel meets jlnet at its defaults, and jlnet with the same module options. */
@KernelTier
class KernelTuningTest {
    @RegisterExtension
    static final ResidentLnet RESIDENT = new ResidentLnet();

    private Bed bed;
    private Tuning theirs;
    private Tuning ours;
    private Pair pair;

    static Stream<Arguments> versionsAndTunings() throws IOException {
        return KernelLnet.versions().stream()
                .flatMap(version -> Tuning.ALL.stream().map(tuning -> Arguments.of(version, tuning)));
    }

    /** Four meetings cover each pair of these three: jlnet's tuning, who dials, and who leaves first. */
    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("versionsAndTunings")
    void eachSideDialsAndEachLeavesFirst(String version, Tuning tuning, Bed bed) throws Exception {
        this.bed = bed;
        theirs = tuning;
        KernelLnet kernel = RESIDENT.get(bed, version, tuning.lnetOptions());
        pair = new Pair(bed, kernel, tuning.net());
        kernel.reloadDriver(tuning.net(), tuning.driverOptions());

        kernel.addNet("--net " + tuning.net() + " --if eth0");
        connect(tuning, true);
        fillTheQueue();
        pair.jlnetReadsAndWrites();
        pair.jlnetLeaves();

        connect(tuning, false);
        pair.kernelReadsAndWrites();
        pair.kernelLeaves();

        kernel.addNet("--net " + tuning.net() + " --if eth0");
        connect(tuning.defaults(), false);
        idleThroughKeepalives();
        fillTheQueue();
        pair.jlnetReadsAndWrites();
        pair.jlnetLeaves();

        connect(tuning.defaults(), true);
        fillTheQueue();
        pair.jlnetReadsAndWrites();
        pair.kernelLeaves();
    }

    /** Such a kernel cannot dial even another kernel: it opens one untyped connection, and sends nothing on it. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void aKernelWithoutTypedConnectionsCanBeDialled(String version, Bed bed) {
        KernelLnet kernel = RESIDENT.get(bed, version, "");
        kernel.reloadDriver("tcp", "typed_conns=0");
        kernel.addNet("--net tcp --if eth0");
        pair = new Pair(bed, kernel, "tcp");
        pair.jlnet().start("--net tcp --if eth0");
        pair.jlnetPings();
        pair.jlnetReadsAndWrites();
        pair.kernelLeaves();
    }

    /** On Soft-RoCE the kernel's checksum is wrong for a message with a payload, and another kernel refuses it too. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void o2ibChecksumsAreVerified(String version, Bed bed) {
        KernelLnet kernel = RESIDENT.get(bed, version, Tuning.NO_DISCOVERY);
        kernel.reloadDriver("o2ib", "cksum=1");
        kernel.addNet("--net o2ib --if eth0");
        pair = new Pair(bed, kernel, "o2ib");
        pair.jlnet().start("--net o2ib --if eth0").cli("set discovery 0").ok();
        pair.kernelPings();

        assertThat(pair.jlnet().cli("ping " + pair.kernelNid()).failed()).contains("checksum");

        assertThat(pair.jlnet().call("stop").err()).contains("protocol errors and 0 exceptions");
        kernel.awaitNoConnections("o2ib");
        kernel.deleteNet("o2ib");
    }

    private void connect(Tuning tuning, boolean jlnetDials) throws IOException {
        ours = tuning;
        Path file = Files.createTempFile(bed.sharedFile(""), "tuning", ".conf");
        pair.jlnet().call("start " + Files.writeString(file, ours.asFile())).ok();
        if (jlnetDials) {
            pair.jlnetPings();
        } else {
            pair.kernelPings();
        }
        int connsPerPeer = (jlnetDials ? ours : theirs).value("conns_per_peer", 1);
        if (pair.net().equals("o2ib")) {
            pair.awaitQueuePairs(connsPerPeer, ours.depth());
        } else if (jlnetDials || theirs.value("accept_port", 988) == 988) {
            // Otherwise 2.17 dials bulk connections at 988 still, and makes do with its control connection.
            Eventually.holds(() -> assertThat(pair.connections()).hasSizeGreaterThan(2 * connsPerPeer));
        }
    }

    /** More small transfers at once than jlnet has credits for. */
    private void fillTheQueue() {
        Load.checked(pair.jlnet(), pair.kernelNid(), "read", 1024, ours.depth() + 8);
    }

    /** Where the kernel sends one each second, waits for two. */
    private void idleThroughKeepalives() {
        if (theirs.value("keepalive", 0) == 1) {
            Eventually.holds(() ->
                    assertThat(pair.kernel().sh("lnetctl stats show").ok()).containsPattern("msgs_alloc: +0\n"));
            for (int i = 0; i < 2; i++) {
                double before = bytesReceived();
                Eventually.holds(() -> assertThat(bytesReceived()).isGreaterThan(before));
            }
        }
    }

    private double bytesReceived() {
        return pair.connections().stream()
                .mapToDouble(row -> Figures.number(row, "rx_bytes="))
                .sum();
    }
}

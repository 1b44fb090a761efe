package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Eventually;
import io.jlnet.test.guest.Guest;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** jlnet in guest 1 and the kernel in guest 2, for each version and driver. */
@KernelTier
@ParameterizedClass(name = "{0} {1}")
@MethodSource("versionsAndNets")
class KernelPeerTest {
    private final String version;
    private final String net;
    private final String onEth0;
    private Bed bed;
    private Agent jlnet;
    private KernelLnet kernel;
    private String ourNid;
    private String kernelNid;

    KernelPeerTest(String version, String net) {
        this.version = version;
        this.net = net;
        onEth0 = "--net " + net + " --if eth0";
    }

    static Stream<Arguments> versionsAndNets() throws IOException {
        return KernelLnet.versions().stream()
                .flatMap(version -> Stream.of(Arguments.of(version, "o2ib"), Arguments.of(version, "tcp")));
    }

    @BeforeEach
    void load(Bed bed) {
        this.bed = bed;
        jlnet = bed.one().agent();
        kernel = new KernelLnet(bed.two(), version);
        ourNid = bed.one().nid(net);
        kernelNid = bed.two().nid(net);
    }

    @AfterEach
    void unload() {
        kernel.close();
    }

    @Test
    void jlnetPingsAndDiscoversTheKernel() {
        startWithSecondNids();
        assertThat(jlnet.cli("ping " + kernelNid).ok()).contains(nidLines(bed.two()));
        assertThat(jlnet.cli("discover " + kernelNid).ok())
                .contains("Multi-Rail: True")
                .contains(nidLines(bed.two()));
        assertBothKnowEachOther();
    }

    @Test
    void theKernelPingsAndDiscoversJlnet() {
        startWithSecondNids();
        assertThat(kernel.dial("lnetctl ping --timeout 15 " + ourNid).ok()).contains(nidLines(bed.one()));
        assertThat(kernel.dial("lnetctl discover " + ourNid).ok())
                .containsIgnoringCase("Multi-Rail: True")
                .contains(nidLines(bed.one()));
        assertBothKnowEachOther();
    }

    private void startWithSecondNids() {
        jlnet.start(onEth0).cli("net add --net " + net + "1 --if eth1").ok();
        kernel.sh("lnetctl lnet configure; lnetctl net add %s; lnetctl net add --net %s1 --if eth1"
                        .formatted(onEth0, net))
                .ok();
    }

    private String[] nidLines(Guest guest) {
        return new String[] {"- nid: " + guest.nid(net), "- nid: 10.77.1." + guest.number() + "@" + net + "1"};
    }

    /** The side that did not ask learns by the push. */
    private void assertBothKnowEachOther() {
        Eventually.holds(
                () -> assertThat(kernel.sh("lnetctl peer show --nid " + ourNid).ok())
                        .containsIgnoringCase("Multi-Rail: True")
                        .contains(nidLines(bed.one())));
        Eventually.holds(
                () -> assertThat(jlnet.cli("peer show --nid " + kernelNid).ok())
                        .contains("Multi-Rail: True")
                        .contains(nidLines(bed.two())));
    }

    /** {@link KernelTuningTest} has the kernels that are deeper than jlnet. */
    @ParameterizedTest(name = "jlnet dials {0}")
    @ValueSource(booleans = {true, false})
    void aDeeperJlnetCarriesAFullQueue(boolean jlnetDials) {
        jlnet.start(onEth0 + " --peer-credits 32");
        kernel.start(onEth0);
        ping(jlnetDials);
        if (net.equals("o2ib")) {
            assertThat(jlnet.cli("conn_list -v --net o2ib").ok()).containsPattern("depth=8\\b");
        }
        Load.checked(jlnet, kernelNid, "read", 8192, 48);
        Load.checked(jlnet, kernelNid, "write", 8192, 48);
    }

    @ParameterizedTest(name = "jlnet dials {0}")
    @ValueSource(booleans = {true, false})
    void theKernelRestarts(boolean jlnetDials) {
        connect();
        kernel.stop();
        kernel.start(onEth0);
        ping(jlnetDials);
        ping(!jlnetDials);
        Load.checked(jlnet, kernelNid, "write", 65536, 2);
    }

    @ParameterizedTest(name = "jlnet dials {0}")
    @ValueSource(booleans = {true, false})
    void jlnetRestarts(boolean jlnetDials) {
        connect();
        jlnet.call("stop").ok();
        jlnet.start(onEth0);
        ping(jlnetDials);
        ping(!jlnetDials);
        Load.checked(jlnet, kernelNid, "read", 65536, 2);
    }

    @Test
    void jlnetRestartsUnnoticed() {
        connect();
        bed.one().cut();
        jlnet.call("stop").ok();
        jlnet.start(onEth0);
        assertThat(kernel.sh("lctl --net " + net + " conn_list").ok()).contains(ourNid);
        bed.one().mend();
        ping(true);
        ping(false);
    }

    @Test
    void theKernelRestartsUnnoticed() {
        connect();
        bed.two().cut();
        kernel.stop();
        kernel.start(onEth0);
        assertThat(jlnet.cli("conn_list --net " + net).ok()).contains(kernelNid);
        bed.two().mend();
        ping(false);
        ping(true);
    }

    private void connect() {
        jlnet.start(onEth0);
        kernel.start(onEth0);
        jlnet.cli("discover " + kernelNid).ok();
        ping(false);
    }

    private void ping(boolean fromJlnet) {
        if (fromJlnet) {
            assertThat(jlnet.cli("ping --timeout 30 " + kernelNid).ok()).contains("- nid: " + kernelNid);
        } else {
            kernel.ping(ourNid);
        }
    }
}

package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.QuickStart;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** o2ib at the queue depths that Soft-RoCE allows. */
@KernelTier
@ParameterizedClass(name = "{0}")
@MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
class KernelDepthTest {
    @RegisterExtension
    static final ResidentLnet RESIDENT = new ResidentLnet();

    private static final int LEAST = 8;
    /** The kernel asks for 262 completion entries for each unit of depth, and Soft-RoCE has 32,767. */
    private static final int GREATEST = 125;
    /** After 38 in 2.15, and after 72 in 2.17, the kernel takes its receive descriptors from another allocator. */
    private static final List<Integer> ENDS_AND_THRESHOLDS = List.of(LEAST, 38, 39, 72, 73, 96, GREATEST);

    private static final String NET = "--net o2ib --if eth0";

    private final String version;

    KernelDepthTest(String version) {
        this.version = version;
    }

    static Stream<Integer> depths() {
        String chosen = System.getenv().getOrDefault("JLNET_KERNEL_DEPTHS", "");
        return switch (chosen) {
            case "" -> ENDS_AND_THRESHOLDS.stream();
            case "all" -> IntStream.rangeClosed(LEAST, GREATEST).boxed();
            default -> Stream.of(chosen.split(",")).map(Integer::valueOf);
        };
    }

    @ParameterizedTest(name = "depth {0}")
    @MethodSource("depths")
    void theQuickStartAndCheckedDataWork(int depth, Bed bed) {
        Pair pair = startKernel(bed, depth);

        runQuickStart(bed, pair, " --peer-credits " + depth, depth);
        runQuickStart(bed, pair, "", LEAST);

        // A kernel that is granted less than it has offered crashes as this connection ends.
        pair.jlnet().start(NET);
        pair.kernelPings();
        pair.awaitQueuePairs(1, LEAST);
        pair.jlnetLeaves();
        pair.kernel().deleteNet("o2ib");
    }

    private static void runQuickStart(Bed bed, Pair pair, String furtherOptions, int agreedDepth) {
        pair.jlnet().start(NET + " --conns-per-peer 4" + furtherOptions);
        assertThat(pair.jlnet().cli("ping " + pair.kernelNid()).ok())
                .isEqualTo(QuickStart.pingAnswer(pair.kernelNid()));
        pair.awaitQueuePairs(4, agreedDepth);
        QuickStart.assertFourConnections(pair.jlnet().cli("conn_list --net o2ib"), bed.two());
        pair.jlnetReadsAndWrites();
        pair.jlnetLeaves();
    }

    /** This also shows that no greater depth is to be had. */
    @ParameterizedTest(name = "depth {0}")
    @ValueSource(ints = {GREATEST + 1, 255})
    void aKernelThatIsTooDeepToDialServesADefaultNode(int depth, Bed bed) {
        Pair pair = startKernel(bed, depth);
        pair.jlnet().start(NET);
        assertThat(pair.kernel()
                        .sh("dmesg -C; lnetctl ping --timeout 3 %s || dmesg".formatted(pair.ourNid()))
                        .ok())
                .contains("Failed to create CQ");

        pair.jlnetPings();
        pair.awaitQueuePairs(1, LEAST);
        pair.jlnetReadsAndWrites();
        pair.kernelLeaves();
    }

    private Pair startKernel(Bed bed, int depth) {
        KernelLnet kernel = RESIDENT.get(bed, version, "");
        kernel.addNet(NET + " --peer-credits " + depth);
        return new Pair(bed, kernel, "o2ib");
    }
}

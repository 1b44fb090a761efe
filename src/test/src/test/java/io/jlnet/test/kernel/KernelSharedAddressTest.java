package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.ExtraNode;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Several jlnet nodes on guest 1's address meet the kernel in guest 2, to which an address is one node. */
@KernelTier
class KernelSharedAddressTest {

    /** One test, since loading the modules costs more than all that follows. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void theHolderOfThePlainNidIsServedAndOthersAreTurnedAwaySilently(String version, Bed bed) {
        try (var kernel = new KernelLnet(bed.two(), version)) {
            kernel.startWithoutNets();
            for (String net : List.of("tcp", "o2ib")) {
                String netArguments = "--net " + net + " --if eth0";
                kernel.addNet(netArguments);
                var pair = new Pair(bed, kernel, net);
                Agent jlnet = pair.jlnet();

                jlnet.start(netArguments);
                assertOnlyTheHostedNodeIsServed(pair);
                pair.jlnetLeaves();

                jlnet.startClient(netArguments);
                assertThat(jlnet.cli("list_nids").ok()).contains("10.77.0.1:c");
                assertOnlyTheHostedNodeIsServed(pair);
                pair.jlnetLeaves();
                kernel.deleteNet(net);
            }
        }
    }

    private static void assertOnlyTheHostedNodeIsServed(Pair pair) {
        KernelLnet kernel = pair.kernel();
        kernel.clearLog();
        pair.jlnetPings();
        List<String> connections = kernel.connectionIds();
        assertThat(connections).isNotEmpty();

        try (var client = ExtraNode.start(pair.jlnet(), pair.ourNid());
                var server = ExtraNode.start(pair.jlnet(), pair.ourNid().replace("@", ":9001@"))) {
            client.assertKeptFrom(pair.kernelNid());
            server.assertTurnedAwayBy(pair.kernelNid());
            client.assertTurnedAwayBy(pair.kernelNid().replace("@", pair.net().equals("tcp") ? ":988@" : ":987@"));
            client.assertReaches(server.nid());
            assertThat(kernel.log()).isEmpty();
        }

        pair.jlnetReadsAndWrites();
        assertThat(kernel.connectionIds()).containsAll(connections);
    }
}

package io.jlnet.cli.internal.doctor.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelPeerFixesTest {
    @ParameterizedTest
    @CsvSource({
        "NO_ROUTE, lnetctl route show",
        "NOT_LISTENING, options ko2iblnd service",
        "NOT_LNET, options lnet accept_port",
        "WRONG_NID, LNet router",
        "REJECTED_QUEUE_DEPTH, options ko2iblnd peer_credits",
        "REJECTED_FRAGMENTS, map_on_demand",
        "REJECTED_NO_RESOURCES, conns_per_peer"
    })
    void onlyTheFixChanges(PeerCause cause, String words) {
        Finding restated = KernelPeerFixes.restate(cause.broken("descr", "evidence", "NodeBuilder"));

        assertThat(restated.diagnosis().fix()).contains(words);
        assertThat(restated)
                .isEqualTo(
                        cause.broken("descr", "evidence", restated.diagnosis().fix()));
    }
}

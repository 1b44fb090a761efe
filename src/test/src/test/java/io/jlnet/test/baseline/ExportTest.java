package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Exports of this release and of earlier ones. */
class ExportTest {
    static final String EVERY_SECTION = """
            net:
              - net type: o2ib
                local NI(s):
                  - {nid: 10.0.0.1@o2ib, peer_timeout: 60, peer_credits: 16, peer_buffer_credits: 4, credits: 512,
                     conns_per_peer: 4, tos: 106, ack_timeout: 14, retry_count: 5, sink_protection: registration,
                     fallback: tcp}
              - {net type: tcp, local NI(s): [{nid: 10.0.0.1@tcp, credits: 128}, {nid: "2001:db8::1@tcp"}]}
            route: {net: o2ib7, gateway: 10.0.0.2@o2ib, hop: 2, priority: 3}
            peer:
              - {primary nid: 10.0.0.2@o2ib, peer ni: ["2001:db8::2@tcp"]}
              - {primary nid: 10.0.0.3@o2ib, Multi-Rail: false}
            routing: {enable: 1, failover_ms: 500, alive_router_check_interval: 30, router_ping_timeout: 20,
                      avoid_asym_router_failure: 0, check_routers_before_use: 1}
            buffers: {tiny: 600, small: 5000, large: 64}
            global: {discovery: 0, drop_asym_route: 1, retry_count: 3, transaction_timeout: 20, health_sensitivity: 200,
                     recovery_interval: 2}
            udsp:
              - {src: o2ib, priority: 1}
              - {src: 10.0.0.1@o2ib, dst: "10.0.0.[1-9]@o2ib"}
              - {dst: o2ib7, rte: 10.0.0.2@o2ib}
            """;

    @Test
    void eachOpensWhole() throws IOException {
        for (String stored : Baseline.STORED.samples("export", ".yaml", exportAfter(EVERY_SECTION))) {
            assertThat(exportAfter(stored).lines())
                    .containsSubsequence(stored.lines().toList());
        }
    }

    private static String exportAfter(String configuration) throws LnetException {
        List<String> warnings = new ArrayList<>();
        try (Node node = new TestNetwork(1).node("10.0.0.1@o2ib").start()) {
            node.removeNet(node.nids().get(0));
            node.apply(configuration, warnings::add);
            assertThat(warnings).isEmpty();
            return node.export();
        }
    }
}

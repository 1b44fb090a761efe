package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Guest;
import io.jlnet.test.guest.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** lnetctl and jlnetctl import each other's backups. They take turns in one guest. */
@KernelTier
class KernelConfigTest {
    private static final String SITE = """
            net:
              - {net type: o2ib, interfaces: eth0, peer_credits: 16, conns_per_peer: 2, ack_timeout: 14, fallback: tcp}
              - {net type: tcp1, interfaces: eth1, credits: 300, skip_mr_route_setup: 1}
            route: {net: tcp5, gateway: 10.77.0.7@o2ib, hop: 2, priority: 3}
            peer:
              - {primary nid: 10.77.0.8@o2ib, peer ni: [10.77.1.8@tcp1]}
              - {primary nid: 10.77.0.9@o2ib, Multi-Rail: False}
            global: {retry_count: 3, transaction_timeout: 40, drop_asym_route: 1, failover_ms: 700}
            routing: {accept: secure, service_port: 7987, require_privileged_port: 1, sock_timeout: 20,
                      allow: "10.77.0.[1-9]@o2ib 10.77.*.*@tcp1"}
            udsp: {src: o2ib, priority: 1}
            """;
    private static final String[] COMMON_GROUND = {
        "net type: o2ib", "peer_credits: 16", "conns_per_peer: 2", "net type: tcp1", "credits: 300",
        "gateway: 10.77.0.7@o2ib", "hop: 2", "priority: 3", "nid: 10.77.1.8@tcp1", "primary nid: 10.77.0.9@o2ib",
        "retry_count: 3", "transaction_timeout: 40", "drop_asym_route: 1", "src: o2ib"
    };

    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void backupsGoBothWays(String version, Bed bed) throws IOException {
        Agent jlnet = bed.one().agent();
        Path ours = bed.sharedFile("ours-" + version + ".yaml");
        Path theirs = bed.sharedFile("theirs-" + version + ".yaml");
        try {
            jlnet.cli("import " + Files.writeString(bed.sharedFile("site.yaml"), SITE))
                    .ok();
            Files.writeString(ours, jlnet.cli("export --backup").ok());
            assertThat(Files.readString(ours))
                    .contains(
                            "accept: secure",
                            "service_port: 7987",
                            "allow: ",
                            "whole_node: 1",
                            "skip_mr_route_setup: 1");
            jlnet.cli("lnet unconfigure").ok();
            try (KernelLnet kernel = new KernelLnet(bed.one(), version)) {
                kernel.sh("lnetctl lnet configure\nlnetctl import %s\nlnetctl export --backup >%s"
                                .formatted(Guest.quote(ours), Guest.quote(theirs)))
                        .ok();
            }
            assertThat(Files.readString(theirs)).contains(COMMON_GROUND);

            Outcome imported = jlnet.cli("import " + theirs);
            assertThat(imported.status()).as(imported.err()).isZero();
            assertThat(imported.err()).doesNotContain("unknown");
            assertThat(jlnet.cli("export --backup").ok()).contains(COMMON_GROUND);
        } finally {
            jlnet.cli("lnet unconfigure").ok();
        }
    }
}

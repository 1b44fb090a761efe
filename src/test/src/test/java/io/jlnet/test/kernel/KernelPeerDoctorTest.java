package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code doctor --peer} in guest 1, whose kernel holds the NIDs and is connected to the kernel in guest 2. */
@KernelTier
class KernelPeerDoctorTest {
    private static final List<String> NETS = List.of("tcp", "o2ib");
    private static final String DOCTOR = "doctor --timeout 60 --peer ";
    private static final String ROUTED = "10.77.1.254@tcp1";

    /** 2.17 begins to forward only after the time for which a router's net may be silent. */
    private static final String START_ROUTING = """
            silence() { echo $1 | tee /sys/module/lnet/parameters/alive_router_check_interval \\
                >/sys/module/lnet/parameters/router_ping_timeout; }
            silence 1; lnetctl set routing 1
            for try in $(seq 200); do grep -q 'Routing enabled' /sys/kernel/debug/lnet/routes && break; sleep 0.3; done
            silence 3600
            """;

    /** One test, since loading the modules costs more than all that follows. */
    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void checksWhatItCanAndDisturbsNeitherKernel(String version, Bed bed) {
        Agent doctor = bed.one().agent();
        // Other tests leave the address of a second NID, which would be a spare one.
        bed.one().sh("ip address flush dev eth0 secondary").ok();
        try (var here = new KernelLnet(bed.one(), version);
                var there = new KernelLnet(bed.two(), version);
                var behind = Agent.onHost(bed)) {
            for (KernelLnet kernel : List.of(here, there)) {
                kernel.reloadDriver("o2ib", "service=986");
                kernel.startWithoutNets();
                NETS.forEach(net -> kernel.addNet("--net " + net + " --if eth0"));
            }
            there.addNet("--net tcp1 --if eth1");
            there.sh(START_ROUTING).ok();
            behind.start("--nid " + ROUTED);
            behind.cli("route add --net tcp --gateway 10.77.1.2@tcp1").ok();
            NETS.forEach(net -> here.ping("10.77.0.2@" + net));
            here.sh("lnetctl route add --net tcp1 --gateway 10.77.0.2@tcp").ok();
            List<String> connections = there.connectionIds();
            assertThat(connections).isNotEmpty();
            here.clearLog();
            there.clearLog();

            for (String net : NETS) {
                assertThat(doctor.cli(DOCTOR + "10.77.0.2@" + net).ok())
                        .contains("connect: ok", "handshake: unknown", "cause: partly-checked", "1 note for")
                        .contains("lnetctl ping 10.77.0.2@" + net, "ip address add ADDRESS/24 dev eth0");
            }
            assertThat(doctor.cli(DOCTOR + ROUTED).ok())
                    .contains("to: 10.77.0.2@tcp\n", "connect: ok", "as far as the gateways", "1 note for");
            assertThat(here.log()).isEmpty();
            assertThat(there.log()).isEmpty();

            here.sh("ip address add 10.77.0.101/24 dev eth0").ok();
            try {
                assertThat(doctor.cli(DOCTOR + "10.77.0.2@o2ib").ok())
                        .contains("from: 10.77.0.101:", "to: 10.77.0.2@tcp\n", "write: ok", "no findings")
                        .doesNotContain("from: 10.77.0.1:", "failed", "unknown");
                assertThat(doctor.cli(DOCTOR + ROUTED).ok())
                        .contains("from: 10.77.0.101:", "to: " + ROUTED, "ping: ok", "no findings");
                assertThat(here.log()).isEmpty();
                assertThat(there.log()).isEmpty();
                assertThat(there.connectionIds()).containsAll(connections);
            } finally {
                here.sh("ip address del 10.77.0.101/24 dev eth0").ok();
            }
        }
    }
}

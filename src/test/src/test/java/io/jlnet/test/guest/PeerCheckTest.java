package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code doctor --peer} and the loopback on Soft-RoCE, with each fault provoked for real. */
@GuestTier
class PeerCheckTest {
    private static final String DOCTOR = "doctor --timeout 20 --peer ";

    private static Agent startBoth(Bed bed) {
        bed.both(guest -> guest.agent().start("--net o2ib --if eth0"));
        bed.two().agent().cli("selftest serve").ok();
        return bed.one().agent();
    }

    private static void assertStops(Outcome doctor, String layer, String cause) {
        doctor.failed();
        assertThat(doctor.out()).contains(layer + ": failed", "cause: " + cause + "\n");
    }

    @Test
    void aHostWithoutRdmaIsToldFromAnAbsentOne(Bed bed) {
        Agent agent = bed.one().agent().start("--net o2ib --if eth0");
        // The bed's own address answers ARP, and has no RDMA.
        assertStops(agent.cli("doctor --timeout 10 --peer 10.77.0.254@o2ib"), "connect", "rdma-unanswered");
    }

    @Test
    void theCheckStopsAtTheLayerThatFails(Bed bed) {
        Agent agent = bed.one().agent().start("--net o2ib --if eth0");
        // Other tests leave interfaces in 10.78.0.0/16 behind.
        assertStops(agent.cli(DOCTOR + "10.79.0.9@o2ib"), "route", "no-ip-route");
        assertStops(agent.cli(DOCTOR + "10.77.0.9@o2ib"), "address", "address-unresolved");
        assertStops(agent.cli(DOCTOR + "10.77.0.2@o2ib"), "connect", "not-listening");
        bed.two().agent().start("--net o2ib1 --if eth0");
        assertStops(agent.cli(DOCTOR + "10.77.0.2@o2ib"), "handshake", "wrong-net-number");
        assertThat(agent.cli("peer show").ok()).doesNotContain("@o2ib");
    }

    @Test
    void aHealthyPairHasNoFinding(Bed bed) {
        Agent agent = startBoth(bed);

        assertThat(agent.cli(DOCTOR + "10.77.0.2@o2ib").ok()).contains("read: ok", "write: ok", "no findings");
        // The node tests eth0, and the doctor itself eth1.
        assertThat(agent.cli("doctor").ok().lines())
                .filteredOn(line -> line.endsWith("loopback: ok"))
                .hasSize(2);
        assertThat(agent.cli("peer show").ok()).doesNotContain("@o2ib");

        agent.call("stop").ok();
        assertThat(agent.cli(DOCTOR + "10.77.0.2@o2ib").ok()).contains("read: ok", "write: ok", "no findings");
    }

    @Test
    void aSwitchWithASmallerMtuHangsBulk(Bed bed) {
        Agent agent = startBoth(bed);
        bed.two().setSwitchMtu(1500);
        try {
            Outcome doctor = agent.cli("doctor --timeout 8 --peer 10.77.0.2@o2ib");
            assertStops(doctor, "write", "mtu-mismatch");
            assertThat(doctor.out()).contains("ping: ok", "largest_write: 1024", "the MTU of eth0 is 9000");
        } finally {
            bed.two().setSwitchMtu(9000);
        }
    }

    @Test
    void lossShowsInTheCounters(Bed bed) {
        Agent agent = startBoth(bed);
        agent.cli("ping --timeout 20 10.77.0.2@o2ib").ok();
        bed.one().sh("tc qdisc add dev eth0 root netem loss 2%").ok();
        try {
            assertThat(agent.cli(DOCTOR + "10.77.0.2@o2ib").ok())
                    .contains("severity: warning", "cause: retransmits-rising", "rxe0 counted");
        } finally {
            bed.one().sh("tc qdisc del dev eth0 root").ok();
        }
    }
}

package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What sites with cards have around a node, as far as Soft-RoCE can show it. */
@GuestTier
class SiteSetupTest {
    private static final String NET = "--net o2ib --if eth0";
    private static final String ENSLAVE = """
            for n in 8 9; do ip link set slave$n down; ip link set slave$n master bond9; done
            for try in $(seq 100); do [ "$(ip link show master bond9 | grep -c 'state UP')" = 2 ] && break; sleep 0.1; done
            """;

    @Test
    void eachQueuePairToAPeerHasItsOwnSourcePort(Bed bed) {
        bed.both(guest -> guest.agent().start(NET + " --conns-per-peer 4"));
        bed.one().agent().cli("ping " + bed.two().nid("o2ib")).ok();

        Eventually.holds(() -> assertThat(Pattern.compile("src-addr 10.77.0.1:(\\d+) dst-addr 10.77.0.2:987")
                        .matcher(bed.one().sh("rdma resource show cm_id").ok())
                        .results()
                        .map((MatchResult found) -> found.group(1)))
                .containsExactlyInAnyOrder("1023", "1022", "1021", "1020"));
    }

    @Test
    void theFirstMessageStandsInForALostReadyToUse(Bed bed) {
        bed.both(guest -> guest.agent().start(NET));
        try (var filter = CmFilter.losingReadyToUse(bed.two())) {
            bed.one().agent().cli("ping --timeout 20 " + bed.two().nid("o2ib")).ok();

            assertThat(filter.hasDropped()).isTrue();
        }
    }

    @Test
    void theNetFollowsABondThatKeepsItsMacAddressToItsOtherDevice(Bed bed) {
        Guest guest = bed.one();
        withBond(guest, () -> {
            guest.sh(ENSLAVE + "ip link set bond9 type bond active_slave slave8")
                    .ok();
            Agent agent = guest.agent().start("--net o2ib --if bond9");
            awaitDevice(agent, "rxe8");

            guest.sh("ip link set bond9 type bond active_slave slave9").ok();
            awaitDevice(agent, "rxe9");
        });
    }

    @Test
    void aBondWithoutAnActiveSlaveFindsItsDeviceLater(Bed bed) {
        Guest guest = bed.one();
        withBond(guest, () -> {
            Agent agent = guest.agent().start("--net o2ib --if bond9");
            assertThat(agent.cli("net show --net o2ib -v").ok()).contains("status: down", "no-carrier");

            guest.sh(ENSLAVE + "ip link set bond9 type bond active_slave slave9")
                    .ok();
            awaitDevice(agent, "rxe9");
        });
    }

    /** A bond's link state and its GIDs settle some time after the command that changes them. */
    private static void awaitDevice(Agent agent, String device) {
        Eventually.holds(
                () -> assertThat(agent.cli("net show --net o2ib -v").ok()).contains("device: " + device, "status: up"));
    }

    /** The bond has no slaves yet. */
    private static void withBond(Guest guest, Runnable checks) {
        guest.sh("""
                modprobe -a bonding veth
                ip link add bond9 type bond mode active-backup
                for n in 8 9; do
                    ip link add slave$n type veth peer name far$n
                    ip link set far$n up
                    rdma link add rxe$n type rxe netdev slave$n
                done
                ip link set bond9 up
                ip address add 10.77.9.1/24 dev bond9
                for try in $(seq 100); do ip link show bond9 | grep -q 'state DOWN' && break; sleep 0.1; done
                """).ok();
        try {
            checks.run();
        } finally {
            guest.agent().call("stop");
            guest.sh("""
                    for n in 8 9; do timeout 60 rdma link del rxe$n; ip link del slave$n; done
                    ip link del bond9
                    """).ok();
        }
    }

    /** librdmacm looks for ibacm once in a process, so this takes a stand-alone node. */
    @Test
    void anIbacmThatNeverAnswersHoldsUpOnlyDials(Bed bed) {
        Guest guest = bed.one();
        Agent peer = bed.two().agent().start(NET);
        String ibacm = guest.sh("""
                        mkfifo /run/ibacm.silence
                        busybox nc -l -p 6125 <>/run/ibacm.silence >/run/ibacm.asked 2>&1 &
                        echo $!
                        echo 6125 >/run/ibacm.port
                        """).ok().strip();
        try {
            guest.jlnetctl("net add " + NET).ok();
            guest.agent().cli("ping --timeout 3 " + bed.two().nid("o2ib")).failed();
            Eventually.holds(() -> guest.sh("test -s /run/ibacm.asked").ok());

            peer.cli("ping --timeout 30 " + guest.nid("o2ib")).ok();

            guest.agent().cli("lnet unconfigure").ok();
            assertThat(guest.queuePairs()).isEmpty();
        } finally {
            guest.sh("rm /run/ibacm.*; kill " + ibacm);
            guest.agent().cli("lnet unconfigure").ok();
        }
    }
}

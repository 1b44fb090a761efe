package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to an o2ib interface on Soft-RoCE, while both nodes go on running. */
@GuestTier
class InterfaceEventsTest {
    @ParameterizedTest
    @CsvSource({
        "ip link set eth0 down, eth0.*down, ip link set eth0 up",
        "ip addr del 10.77.0.1/24 dev eth0, eth0, ip addr add 10.77.0.1/24 dev eth0"
    })
    void anInterfaceGoesDownAndComesBackByItself(String damage, String reason, String repair, Bed bed) {
        // With 7 retries Soft-RoCE never gives up, and the peer would keep its dead connection for 50 s.
        bed.both(guest -> guest.agent().start("--net o2ib --if eth0 --retry-count 6"));
        Guest guest = bed.one();
        Agent agent = guest.agent();
        agent.call("echo 10.77.0.2@o2ib 1048576 1").ok();

        try {
            guest.sh(damage).ok();
            Eventually.holds(
                    () -> assertThat(agent.cli("net show --net o2ib -v").ok())
                            .contains("nid: 10.77.0.1@o2ib", "status: down")
                            .containsPattern("down_reason: .*" + reason));
        } finally {
            guest.sh(repair).ok();
        }

        Eventually.holds(() -> assertThat(agent.cli("net show --net o2ib").ok()).contains("status: up"));
        // The peer goes first, so that it has to dial, and needs the listener.
        Eventually.holds(
                () -> bed.two().agent().cli("ping --timeout 3 10.77.0.1@o2ib").ok());
        bed.two().agent().call("echo 10.77.0.1@o2ib 1048576 2").ok();
        agent.call("echo 10.77.0.2@o2ib 1048576 2").ok();
    }

    @Test
    void anInterfaceWithoutACarrierStartsAsDownAndComesUpWithIt(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        agent.call("start").ok();
        guest.sh("""
                modprobe veth
                ip link add late0 type veth peer name late1
                ip link add plain2 type veth peer name plain3
                rdma link add rxe7 type rxe netdev late0
                ip address add 10.77.7.1/24 dev late0; ip link set late0 up
                ip address add 10.78.2.1/24 dev plain2; ip link set plain2 up
                """).ok();
        try {
            assertThat(agent.cli("net add --net o2ib --if plain2").failed()).contains("no-rdma-device");
            Outcome added = agent.cli("net add --net o2ib --if late0");
            added.ok();
            assertThat(added.err()).contains("10.77.7.1@o2ib", "no-carrier");
            assertThat(agent.cli("net show --net o2ib").ok()).contains("status: down");

            guest.sh("ip link set late1 up").ok();
            Eventually.holds(
                    () -> assertThat(agent.cli("net show --net o2ib -v").ok()).contains("device: rxe7", "status: up"));
            Eventually.holds(() -> agent.cli("ping --timeout 10 10.77.7.1@o2ib").ok());
        } finally {
            agent.call("stop");
            guest.sh("timeout 60 rdma link del rxe7; ip link del late0; ip link del plain2")
                    .ok();
        }
    }

    @Test
    void fallbackAddsATcpNidToEachInterfaceAndWarnsOfThoseWithoutRdma(Bed bed) {
        Guest guest = bed.one();
        guest.sh("ip link add plain1 type dummy; ip addr add 10.78.1.1/24 dev plain1; ip link set plain1 up")
                .ok();
        Agent agent = guest.agent();
        agent.call("start").ok();

        Outcome added = agent.cli("net add --net o2ib --if eth0,eth1,plain1 --fallback tcp");

        added.ok();
        assertThat(added.err())
                .contains("warning", "10.78.1.1@tcp", "no-rdma-device")
                .doesNotContain("10.77.0.1@");
        assertThat(agent.cli("list_nids").ok().lines())
                .containsExactly("10.77.0.1@o2ib", "10.77.0.1@tcp", "10.77.1.1@o2ib", "10.77.1.1@tcp", "10.78.1.1@tcp");
    }
}

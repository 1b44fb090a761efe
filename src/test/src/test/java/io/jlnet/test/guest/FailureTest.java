package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@GuestTier
class FailureTest {
    @Test
    void anInterfaceWithoutAnRdmaDeviceLeavesNoNet(Bed bed) {
        Guest guest = bed.one();
        guest.sh("ip link add plain0 type dummy; ip addr add 10.78.0.1/24 dev plain0; ip link set plain0 up")
                .ok();
        Agent agent = guest.agent();
        agent.call("start").ok();

        assertThat(agent.cli("net add --net o2ib --if plain0").failed())
                .startsWith("add:")
                .contains("no-rdma-device", "plain0");
        assertThat(agent.cli("net show").ok()).doesNotContain("o2ib");
        agent.cli("net add --net tcp --if plain0").ok();
    }

    @Test
    void anotherListenerOnTheServicePortLeavesNoNet(Bed bed) {
        Guest guest = bed.one();
        Agent agent = guest.agent();
        agent.call("start").ok();
        try (var stranger = new Stranger(guest)) {
            assertThat(agent.cli("net add --net o2ib --if eth0").failed()).contains("port-in-use", "" + stranger.port);
            assertThat(agent.cli("net show").ok()).doesNotContain("o2ib");
        }
        Eventually.holds(() -> agent.cli("net add --net o2ib --if eth0").ok());
    }

    @ParameterizedTest
    @ValueSource(strings = {"o2ib", "tcp"})
    void absentAndDeafPeersAreToldApart(String net, Bed bed) {
        Agent agent = bed.one().agent().start("--net " + net + " --if eth0");
        assertThat(agent.cli("ping --timeout 30 10.77.0.9@" + net).failed())
                .contains("address-unresolved", "10.77.0.9");
        assertThat(agent.cli("ping --timeout 30 10.77.0.2@" + net).failed()).contains("not-listening", "10.77.0.2");
    }

    @Test
    void aPeerOnAnotherNetRefuses(Bed bed) {
        bed.two().agent().start("--net o2ib1 --if eth0");
        Agent agent = bed.one().agent().start("--net o2ib --if eth0");
        assertThat(agent.cli("ping --timeout 30 10.77.0.2@o2ib").failed()).contains("wrong-net-number", "10.77.0.2");
        bed.both(guest -> Eventually.holds(() -> assertThat(guest.queuePairs()).isEmpty()));
    }

    /** Another RDMA program on o2ib's port. */
    private static final class Stranger implements AutoCloseable {
        final int port = 987;
        private final Guest guest;
        private final String pid;

        Stranger(Guest guest) {
            this.guest = guest;
            pid = guest.sh("ib_write_bw -R -p " + port + " >/dev/null 2>&1 & echo $!")
                    .ok()
                    .strip();
            Eventually.holds(
                    () -> assertThat(guest.sh("rdma resource show cm_id").ok()).contains("LISTEN"));
        }

        @Override
        public void close() {
            guest.sh("kill " + pid).ok();
        }
    }
}

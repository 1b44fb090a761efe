package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.inside.FloodUntilKilled;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What a node on Soft-RoCE outlasts in mid-transfer. A flood's state fails if an operation does not end just once. */
@GuestTier
class RecoveryTest {
    private static final String ONE = "10.77.0.1@o2ib";
    private static final String TWO = "10.77.0.2@o2ib";
    /** With 7 retries Soft-RoCE never gives up, and the peer would keep a dead connection for 50 s. */
    private static final String NET = "--net o2ib --if eth0 --retry-count 6";

    private static final String ADD_DEVICE = "rdma link add rxe0 type rxe netdev eth0; chmod 666 /dev/infiniband/*";

    @Test
    void theDeviceIsRemovedUnderLoadAndTheNetComesBackWithIt(Bed bed) {
        bed.both(guest -> guest.agent().start(NET));
        Agent one = bed.one().agent();
        Agent two = bed.two().agent();
        flood(one, TWO);
        flood(two, ONE);
        try {
            bed.one().sh("timeout 30 rdma link del rxe0").ok();
            awaitFlood(one, "released");
            Eventually.holds(() -> assertThat(one.cli("net show --net o2ib -v").ok())
                    .contains("nid: " + ONE, "status: down")
                    .containsPattern("down_reason: .*eth0.*RDMA device"));
            assertThat(one.pinnedKib()).isZero();
        } finally {
            bed.one().sh(ADD_DEVICE).ok();
        }
        Eventually.holds(() -> assertThat(one.cli("net show --net o2ib").ok()).contains("status: up"));
        awaitFlood(two, "released");
        // The peer goes first, so that it has to dial, and needs the listener.
        Eventually.holds(() -> two.cli("ping --timeout 3 " + ONE).ok());
        two.call("echo " + ONE + " 1048576 2").ok();
        one.call("echo " + TWO + " 1048576 2").ok();
    }

    @Test
    void aProcessWhoseLastNetIsGoneDoesNotHoldUpTheDevicesRemoval(Bed bed) {
        Agent agent = bed.one().agent().start(NET);
        agent.cli("net del --net o2ib").ok();
        // A removal that waits cannot be interrupted.
        bed.one()
                .sh("(rdma link del rxe0; touch /run/removed) >/dev/null 2>&1 &")
                .ok();
        Eventually.holds(() -> bed.one().sh("rm /run/removed").ok());
        bed.one().sh(ADD_DEVICE).ok();
        Eventually.holds(() -> agent.cli("net add " + NET).ok());
        agent.cli("ping " + ONE).ok();
    }

    @Test
    void aLockedMemoryLimitReachedInMidRunIsNamedAndOutlasted(Bed bed) {
        bed.both(guest -> guest.agent().start(NET));
        Agent one = bed.one().agent();
        Agent two = bed.two().agent();
        one.call("echo " + TWO + " 1048576 2").ok();
        String limit = "prlimit --pid " + two.pid() + " --memlock=%s:";
        String newcomer = "many-connections " + bed.one().secondNid("o2ib") + " 1 " + TWO;
        try {
            for (long bytes : new long[] {two.pinnedKib() << 10, 0}) {
                bed.two().sh(limit.formatted(bytes)).ok();
                assertThat(two.call("echo " + ONE + " 1048576 1").err()).contains("LnetException", "ulimit -l");
                assertThat(one.call(newcomer).err()).contains("NO_RESOURCES");
                one.call("echo " + TWO + " 1000 2").ok();
            }
        } finally {
            bed.two().sh(limit.formatted("unlimited")).ok();
        }
        two.call("echo " + ONE + " 1048576 2").ok();
        one.call(newcomer).ok();
    }

    @Test
    void aPeerIsKilledInMidTransferAndStartsAgain(Bed bed) {
        Agent survivor = bed.one().agent().start(NET);
        for (int round = 0; round < 3; round++) {
            Path log = bed.sharedFile("killed-" + round + ".log");
            String pid = bed.two()
                    .sh("%s %s %s >%s 2>&1 & echo $!"
                            .formatted(Guest.java(FloodUntilKilled.class), TWO, ONE, Guest.quote(log)))
                    .ok();
            try {
                bed.two()
                        .sh("timeout 180 sh -c 'until grep -q ^%s \"$0\"; do sleep 1; done' %s"
                                .formatted(FloodUntilKilled.READY, Guest.quote(log)))
                        .ok();
                flood(survivor, TWO);
            } finally {
                bed.two().sh("kill -9 " + pid).ok();
            }
            awaitFlood(survivor, "released");
            bed.both(guest ->
                    Eventually.holds(() -> assertThat(guest.queuePairs()).isEmpty()));
        }
        bed.two().agent().start(NET).call("echo " + ONE + " 1048576 2").ok();
    }

    private static void flood(Agent agent, String peer) {
        agent.call("flood " + peer).ok();
        awaitFlood(agent, "flowing");
    }

    private static void awaitFlood(Agent agent, String state) {
        Eventually.holds(() -> assertThat(agent.call("flood-state").ok()).isEqualTo(state));
    }
}

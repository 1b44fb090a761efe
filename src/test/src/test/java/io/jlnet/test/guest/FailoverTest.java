package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Checked RPC load between two nodes, RDMA on one rail and TCP on the other. */
@GuestTier
class FailoverTest {
    private record Seen(long calls, Duration longestStall, List<String> ways) {
        static Seen by(Agent agent) {
            String[] parts = agent.call("calls-report").ok().split(";", -1);
            return new Seen(
                    Long.parseLong(parts[0]),
                    Duration.ofMillis(Long.parseLong(parts[1])),
                    parts[2].isEmpty() ? List.of() : List.of(parts[2].split(",")));
        }
    }

    /** What a card gets by default: 2.1 s, which is longer than the time to fail over. */
    private static final String CARDS_ACK_TIMEOUT = " --ack-timeout 19";

    private Bed bed;
    private Agent client;
    private Agent server;

    private void startTheLoad(Bed shared, String tuning) {
        bed = shared;
        bed.both(guest -> guest.agent()
                .start("--net o2ib --if eth0" + tuning)
                .cli("net add --net tcp --if eth1")
                .ok());
        client = bed.one().agent();
        server = bed.two().agent();
        server.call("calls-serve").ok();
        client.call("calls " + bed.two().nid("o2ib")).ok();
        awaitCalls(10);
        forget();
    }

    /** A report fails if a call did, if a handler ran twice or if a byte was wrong. */
    @AfterEach
    void nothingWasLost() {
        bed.two().mend();
        client.call("calls-stop").ok();
        System.err.println("Seen by the client: " + Seen.by(client) + ", by the server: " + Seen.by(server).ways);
    }

    @Test
    void aSilentCutMovesTrafficToTcpAndTheRepairBack(Bed shared) {
        startTheLoad(shared, CARDS_ACK_TIMEOUT);
        bed.two().cut();
        awaitWay("tcp degraded");
        awaitCalls(Seen.by(client).calls + 10);
        assertThat(Seen.by(client).longestStall).isLessThan(Duration.ofSeconds(3));
        assertThat(client.cli("peer show -v").ok()).contains("transport: tcp", "silent");
        mendAndAwaitRdma();
        assertThat(Seen.by(client).ways).containsExactly("tcp degraded", "o2ib");
    }

    @Test
    void aFlappingRailCostsNoCall(Bed shared) {
        startTheLoad(shared, "");
        for (int millis : new int[] {3000, 700, 2200, 1500, 4000}) {
            bed.two().cut();
            pass(Duration.ofMillis(millis));
            bed.two().mend();
            pass(Duration.ofMillis(5000 - millis));
        }
        bed.two().cut();
        awaitWay("tcp degraded");
        mendAndAwaitRdma();
        assertThat(Seen.by(client).longestStall).isLessThan(Duration.ofSeconds(3));
    }

    @Test
    void neitherLossNorAPauseCausesAFailover(Bed shared) {
        startTheLoad(shared, "");
        bed.both(guest -> guest.sh("tc qdisc add dev eth0 root netem loss 1%").ok());
        try {
            pass(Duration.ofSeconds(20));
            assertThat(bed.one().sh("tc -s qdisc show dev eth0").ok()).containsPattern("dropped [1-9]");
        } finally {
            bed.both(guest -> guest.sh("tc qdisc del dev eth0 root").ok());
        }
        System.err.println("With loss: " + Seen.by(client));
        for (Guest guest : List.of(bed.one(), bed.two())) {
            guest.sh("kill -STOP %1$d; sleep 2; kill -CONT %1$d"
                            .formatted(guest.agent().pid()))
                    .ok();
            awaitCalls(Seen.by(client).calls + 10);
        }
        assertThat(Seen.by(client).longestStall).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(Seen.by(client).ways).isEmpty();
        assertThat(Seen.by(server).ways).isEmpty();
    }

    private void mendAndAwaitRdma() {
        long start = System.nanoTime();
        bed.two().mend();
        awaitWay("o2ib");
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        System.err.println("Back on RDMA after " + taken);
        assertThat(taken).isLessThan(Duration.ofSeconds(10));
        long before = receivedOnRdma();
        awaitCalls(Seen.by(client).calls + 10);
        assertThat(receivedOnRdma() - before).as("bytes").isGreaterThan(1 << 20);
    }

    private long receivedOnRdma() {
        return Long.parseLong(
                bed.two().sh("cat /sys/class/net/eth0/statistics/rx_bytes").ok().strip());
    }

    private void awaitWay(String way) {
        Eventually.holds(() -> assertThat(Seen.by(client).ways).endsWith(way));
    }

    private void awaitCalls(long count) {
        Eventually.holds(() -> assertThat(Seen.by(client).calls).isGreaterThanOrEqualTo(count));
    }

    private void forget() {
        client.call("calls-forget").ok();
        server.call("calls-forget").ok();
    }

    private static void pass(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}

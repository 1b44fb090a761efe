package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many queue pairs that connect to one node at once. The times are printed, and prove nothing about a card. */
@GuestTier
class ManyConnectionsTest {
    private static final int QUEUE_PAIRS_EACH = 26;

    private record Cost(int queuePairs, long connectMillis, long moveMillis, long pinnedKib, long heapKib) {}

    @Test
    void tenTimesTheQueuePairsPinAtMostTenTimesTheMemory(Bed bed) {
        bed.one()
                .sh("for i in $(seq 100 109); do ip addr add 10.77.0.$i/24 dev eth0; done")
                .ok();
        try {
            // The first is for the JVMs' sake.
            visit(bed, 1);
            Cost tenth = visit(bed, 1);
            Cost whole = visit(bed, 10);
            System.err.println(tenth + "\n" + whole);
            assertThat(whole.pinnedKib).isBetween(5 * tenth.pinnedKib, 10 * tenth.pinnedKib);
        } finally {
            bed.one().sh("for i in $(seq 100 109); do ip addr del 10.77.0.$i/24 dev eth0; done");
        }
    }

    private static Cost visit(Bed bed, int nodes) {
        Agent server = bed.two().agent().start("--net o2ib --if eth0");
        Agent clients = bed.one().agent();
        long pinned = server.pinnedKib();
        long heap = Long.parseLong(server.call("heap-kib").ok());
        String nids = IntStream.range(100, 100 + nodes)
                .mapToObj(host -> "10.77.0." + host + "@o2ib")
                .collect(Collectors.joining(","));
        String[] millis = clients.call("many-connections " + nids + " " + QUEUE_PAIRS_EACH + " "
                        + bed.two().nid("o2ib"))
                .ok()
                .split(" ", -1);
        Cost cost = new Cost(
                bed.two().queuePairs().size(),
                Long.parseLong(millis[0]),
                Long.parseLong(millis[1]),
                server.pinnedKib() - pinned,
                Long.parseLong(server.call("heap-kib").ok()) - heap);
        assertThat(cost.queuePairs).isEqualTo(nodes * QUEUE_PAIRS_EACH);
        clients.call("stop").ok();
        Eventually.holds(() -> assertThat(bed.two().queuePairs()).isEmpty());
        server.call("stop").ok();
        return cost;
    }
}

package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Two servers with ports in guest 2 and three clients in guest 1, with RDMA on one rail and TCP on the other. */
@GuestTier
class SharedAddressInGuestTest {

    @Test
    void checkedCallsSurviveTheDeathOfAnotherClientAndACutRail(Bed bed) {
        bed.both(Guest::agent);
        List<ExtraNode> servers = List.of(server(bed, 9001), server(bed, 9002));
        List<ExtraNode> clients =
                List.of(client(bed.one().agent()), client(bed.one().agent()));
        try (var user = new Agent(bed, bed.one(), Agent.User.NOBODY)) {
            ExtraNode doomed = client(user);
            servers.forEach(server -> doomed.assertReaches(server.nid()));
            doomed.startCalling(servers.get(0));
            clients.get(0).startCalling(servers.get(0));
            clients.get(1).startCalling(servers.get(1));
            doomed.awaitMoreCalls();
            bed.one().sh("kill -KILL " + user.pid()).ok();
        }
        awaitBulkOn("eth0", bed, clients);

        bed.two().cut();
        clients.forEach(client -> client.awaitWay("tcp degraded"));
        awaitBulkOn("eth1", bed, clients);

        bed.two().mend();
        clients.forEach(client -> client.awaitWay("o2ib"));
        awaitBulkOn("eth0", bed, clients);

        clients.forEach(ExtraNode::finishCalls);
        servers.forEach(ExtraNode::finishCalls);
    }

    private static ExtraNode server(Bed bed, int port) {
        return ExtraNode.start(bed.two().agent(), "10.77.0.2:" + port + "@o2ib", "10.77.1.2:" + port + "@tcp");
    }

    private static ExtraNode client(Agent agent) {
        return ExtraNode.start(agent, "10.77.0.1@o2ib", "10.77.1.1@tcp");
    }

    /** Each client reads a MiB and writes one, and the rail's counters must show that. */
    private static void awaitBulkOn(String rail, Bed bed, List<ExtraNode> clients) {
        long received = counter(bed, rail, "rx_bytes");
        long sent = counter(bed, rail, "tx_bytes");
        clients.forEach(ExtraNode::awaitMoreCalls);
        assertThat(counter(bed, rail, "rx_bytes") - received).isGreaterThan((long) clients.size() << 20);
        assertThat(counter(bed, rail, "tx_bytes") - sent).isGreaterThan((long) clients.size() << 20);
    }

    private static long counter(Bed bed, String rail, String name) {
        return Long.parseLong(bed.two()
                .sh("cat /sys/class/net/" + rail + "/statistics/" + name)
                .ok()
                .strip());
    }
}

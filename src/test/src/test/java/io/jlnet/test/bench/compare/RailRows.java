package io.jlnet.test.bench.compare;

import static io.jlnet.test.bench.compare.RdmaRows.JLNETCTL;

import io.jlnet.test.bench.compare.Plan.Series;
import java.io.IOException;

/** Two Soft-RoCE rails against one, each held to a rate that the guests' CPUs can fill. */
final class RailRows {
    private static final String WORK = "Soft-RoCE, 1 MiB, rails of 40 Mbit/s";

    private final Plan plan;
    private final Side client;
    private final Side server;

    RailRows(Plan plan, Side client, Side server) {
        this.plan = plan;
        this.client = client;
        this.server = server;
    }

    void measure() throws IOException, InterruptedException {
        Series two = plan.series(WORK, "two rails", "MiB/s");
        Series one = plan.series(WORK, "one rail", "MiB/s");
        plan.trial(() -> {
            client.run(JLNETCTL + "net add --net o2ib --if eth1");
            two.take(write(), "mib_per_s");
            client.run(JLNETCTL + "net del --net o2ib --if eth1");
        });
        plan.trial(() -> one.take(write(), "mib_per_s"));
        plan.atLeast(two, 1.8, one);
        try {
            client.run(
                    "for rail in eth0 eth1; do tc qdisc add dev $rail root tbf rate 40mbit burst 64k limit 8m; done");
            client.run(JLNETCTL + "net add --net o2ib --if eth0");
            server.run(JLNETCTL + "net add --net o2ib --if eth0,eth1");
            server.run(JLNETCTL + "selftest serve");
            plan.measure("rails");
        } finally {
            client.run(JLNETCTL + "lnet unconfigure");
            server.run(JLNETCTL + "lnet unconfigure");
            client.run("for rail in eth0 eth1; do tc qdisc del dev $rail root; done");
        }
    }

    private String write() throws IOException, InterruptedException {
        return client.run(JLNETCTL + "selftest --json --test write --size 1M --concurrency 8 --warm-up 4 --to "
                + server.address() + "@o2ib --seconds " + 2 * plan.seconds);
    }
}

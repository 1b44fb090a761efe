package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code jlnetctl selftest} over o2ib against perftest and, where there is one, the kernel's {@code lst}. */
final class RdmaRows {
    static final String JLNETCTL = Side.quote(Path.of(System.getProperty("java.home"), "bin", "java"))
            + " -XX:TieredStopAtLevel=1 -jar cli/target/jlnetctl.jar --socket /tmp/jlnet-bench-$(id -u)/node.sock ";
    private static final int DEEP = 32;

    private final Plan plan;
    private final Side client;
    private final Side server;
    private final String fabric;
    private final KernelRival kernel;

    /** The kernel rival is null if there is none. */
    RdmaRows(Plan plan, Side client, Side server, String fabric, KernelRival kernel) {
        this.plan = plan;
        this.client = client;
        this.server = server;
        this.fabric = fabric;
        this.kernel = kernel;
    }

    void measure() throws IOException, InterruptedException {
        Series writeBw = plan.series(fabric + ", 1 MiB", "ib_write_bw", "MiB/s");
        plan.trial(() -> writeBw.take(
                perftest("ib_write_bw -s 1048576 -t 8 -Q 1 -f 2 -D " + (plan.seconds + 4)),
                "^ *1048576 +\\S+ +\\S+ +([0-9.]+)",
                1));
        bulk("write", writeBw);
        bulk("read", writeBw);
        roundTrip();
        deep();
        try {
            for (Side side : List.of(client, server)) {
                side.run(JLNETCTL + "lnet configure --service-port 9871");
                side.run(JLNETCTL + "net add --peer-credits " + DEEP + " --nid " + side.address() + "@o2ib");
            }
            server.run(JLNETCTL + "selftest serve");
            // The nodes outlive the rounds, so this once is enough for their compilers.
            selftest("ping --concurrency " + DEEP + " --warm-up 20");
            plan.measure("rdma");
        } finally {
            client.run(JLNETCTL + "lnet unconfigure");
            server.run(JLNETCTL + "lnet unconfigure");
        }
    }

    private void bulk(String direction, Series writeBw) {
        String work = fabric + ", 1 MiB " + direction;
        Series ours = plan.series(work, "jlnet", "MiB/s");
        Series lst = plan.series(work, "kernel lst", "MiB/s");
        plan.trial(() -> ours.take(selftest(direction + " --size 1M --concurrency 8"), "mib_per_s"));
        if (kernel != null) {
            plan.trial(() -> lst.values().add(kernel.bulk(direction)));
        }
        plan.atLeast(ours, 0.95, writeBw, lst);
    }

    private void roundTrip() {
        String work = fabric + ", small round trip";
        Series median = plan.series(work, "jlnet, median", "µs");
        Series sendLat = plan.series(work, "ib_send_lat -e, doubled", "µs");
        Series mean = plan.series(work, "jlnet, mean", "µs");
        Series lst = plan.series(work, "kernel lst, mean", "µs");
        plan.trial(() -> {
            String result = selftest("ping --concurrency 1");
            median.take(result, "p50");
            mean.values().add(1e6 / Plan.number(result, "ops_per_s\": *([0-9.]+)"));
        });
        plan.trial(() -> sendLat.take(
                perftest("ib_send_lat -e -s 280 -n " + 1000 * plan.seconds), "^ *280 +\\S+ +\\S+ +\\S+ +([0-9.]+)", 2));
        if (kernel != null) {
            plan.trial(() -> lst.values().add(1e6 / kernel.pings(1)));
        }
        plan.atMost(median, 1.25, sendLat);
        plan.atMost(mean, 1, lst);
    }

    private void deep() {
        String work = fabric + ", small requests, " + DEEP + " deep";
        Series ours = plan.series(work, "jlnet", "per s");
        Series lst = plan.series(work, "kernel lst", "per s");
        plan.trial(() -> ours.take(selftest("ping --concurrency " + DEEP), "ops_per_s"));
        if (kernel != null) {
            plan.trial(() -> lst.values().add(kernel.pings(DEEP)));
        }
        plan.atLeast(ours, 1.2, lst);
    }

    private String selftest(String test) throws IOException, InterruptedException {
        return client.run(JLNETCTL + "selftest --json --to " + server.address() + "@o2ib --seconds " + plan.seconds
                + " --test " + test);
    }

    private String perftest(String command) throws IOException, InterruptedException {
        String common = command + " -R -F";
        return server.serving(
                common, "rdma resource show cm_id | grep -q 'LISTEN.*:18515'", client, common + " " + server.address());
    }
}

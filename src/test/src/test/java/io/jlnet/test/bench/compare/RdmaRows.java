package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code jlnetctl selftest} over o2ib against perftest and, where there is one, the kernel's {@code lst}. */
final class RdmaRows {
    static final String JLNETCTL = jlnetctl("node");
    private static final int DEEP = 32;

    /** A node on each side. */
    private record Nodes(String label, String jlnetctl, String net, int port, String protection) {}

    private static final Nodes BY_DEFAULT = new Nodes("jlnet", JLNETCTL, "o2ib", 9871, "auto");
    /** A card's default, but not Soft-RoCE's. */
    private static final Nodes WITH_WINDOWS = new Nodes("jlnet, windows", jlnetctl("windows"), "o2ib7", 9872, "window");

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

    private static String jlnetctl(String socket) {
        return Side.quote(Path.of(System.getProperty("java.home"), "bin", "java"))
                + " -XX:TieredStopAtLevel=1 -jar cli/target/jlnetctl.jar --socket /tmp/jlnet-bench-$(id -u)/" + socket
                + ".sock ";
    }

    void measure() throws IOException, InterruptedException {
        planBulk(List.of(BY_DEFAULT));
        roundTrip();
        deep();
        run("rdma", List.of(BY_DEFAULT));
    }

    /** Only the 1 MiB rows, and these with memory windows too. */
    void measureBulk() throws IOException, InterruptedException {
        List<Nodes> both = List.of(BY_DEFAULT, WITH_WINDOWS);
        planBulk(both);
        run("bulk", both);
    }

    private void run(String name, List<Nodes> all) throws IOException, InterruptedException {
        try {
            for (Nodes nodes : all) {
                start(nodes);
            }
            plan.measure(name);
        } finally {
            for (Nodes nodes : all) {
                client.run(nodes.jlnetctl + "lnet unconfigure");
                server.run(nodes.jlnetctl + "lnet unconfigure");
            }
        }
    }

    private void start(Nodes nodes) throws IOException, InterruptedException {
        for (Side side : List.of(client, server)) {
            side.run(nodes.jlnetctl + "lnet configure --service-port " + nodes.port);
            side.run(nodes.jlnetctl + "net add --peer-credits " + DEEP + " --sink-protection " + nodes.protection
                    + " --nid " + side.address() + "@" + nodes.net);
        }
        server.run(nodes.jlnetctl + "selftest serve");
        // The nodes outlive the rounds, so this once is enough for their compilers. Small transfers take the path of
        // large ones, which alone come too seldom in a guest to get it compiled.
        for (String test : List.of(
                "ping --concurrency " + DEEP,
                "ping --concurrency 1",
                "write --size 8K --concurrency 8",
                "read --size 8K --concurrency 8")) {
            selftest(nodes, test + " --warm-up 12");
        }
    }

    private void planBulk(List<Nodes> all) {
        Series writeBw = plan.series(fabric + ", 1 MiB", "ib_write_bw", "MiB/s");
        plan.trial(() -> writeBw.take(
                perftest("ib_write_bw -s 1048576 -t 8 -Q 1 -f 2 -D " + (plan.seconds + 4)),
                "^ *1048576 +\\S+ +\\S+ +([0-9.]+)",
                1));
        bulk("write", all, writeBw);
        bulk("read", all, writeBw);
    }

    private void bulk(String direction, List<Nodes> all, Series writeBw) {
        String work = fabric + ", 1 MiB " + direction;
        Series lst = plan.series(work, "kernel lst", "MiB/s");
        for (Nodes nodes : all) {
            Series ours = plan.series(work, nodes.label, "MiB/s");
            plan.trial(() -> ours.take(trial(nodes, direction + " --size 1M --concurrency 8"), "mib_per_s"));
            plan.atLeast(ours, 0.95, writeBw, lst);
        }
        if (kernel != null) {
            plan.trial(() -> lst.values().add(kernel.bulk(direction)));
        }
    }

    private void roundTrip() {
        String work = fabric + ", small round trip";
        Series median = plan.series(work, "jlnet, median", "µs");
        Series sendLat = plan.series(work, "ib_send_lat -e, doubled", "µs");
        Series mean = plan.series(work, "jlnet, mean", "µs");
        Series lst = plan.series(work, "kernel lst, mean", "µs");
        plan.trial(() -> {
            String result = trial(BY_DEFAULT, "ping --concurrency 1");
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
        plan.trial(() -> ours.take(trial(BY_DEFAULT, "ping --concurrency " + DEEP), "ops_per_s"));
        if (kernel != null) {
            plan.trial(() -> lst.values().add(kernel.pings(DEEP)));
        }
        plan.atLeast(ours, 1.2, lst);
    }

    /** Waits as long as the kernel's run does, which also lets the command's own JVM come to rest. */
    private String trial(Nodes nodes, String test) throws IOException, InterruptedException {
        return selftest(nodes, test + " --warm-up " + KernelRival.WARM_UP_SECONDS);
    }

    private String selftest(Nodes nodes, String test) throws IOException, InterruptedException {
        return client.run(nodes.jlnetctl + "selftest --json --to " + server.address() + "@" + nodes.net + " --seconds "
                + plan.seconds + " --test " + test);
    }

    private String perftest(String command) throws IOException, InterruptedException {
        String common = command + " -R -F";
        return server.serving(
                common, "rdma resource show cm_id | grep -q 'LISTEN.*:18515'", client, common + " " + server.address());
    }
}

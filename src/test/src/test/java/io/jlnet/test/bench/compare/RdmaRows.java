package io.jlnet.test.bench.compare;

import static io.jlnet.test.bench.compare.Link.BULK_DEPTH;
import static io.jlnet.test.bench.compare.Link.MIB;

import io.jlnet.test.bench.compare.Row.Rival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code jlnetctl selftest} over o2ib against perftest and the kernel's {@code lst}; two rails against one. */
final class RdmaRows {
    static final String RAILS = "rdma-rails";
    private static final String POOL = "rdma-pool";
    private static final int DEEP = 32;
    private static final int PING_BYTES = 160;
    private static final List<String> SINKS = List.of("auto", "registration", "window", "none");

    /** The settings for a card, which {@link #affects} maps to rows. */
    static final List<String> SWITCHES =
            List.of("relaxed_ordering", "huge_pages", "windows_on_demand", "numa_local", "whole_writes");

    private final Link link;
    private final boolean inGuests;
    private final String fabric;
    private final String secondRail;
    private final KernelRival kernel;
    private final List<String> sinks;
    private final Program selftest;

    RdmaRows(Link link, boolean inGuests, String secondRail) {
        this.secondRail = secondRail;
        this.link = link;
        this.inGuests = inGuests;
        fabric = inGuests ? "Soft-RoCE" : "RDMA";
        kernel = new KernelRival(link, inGuests);
        // On Soft-RoCE, auto is registration.
        sinks = SINKS.stream()
                .filter(mode -> !inGuests || !mode.equals("registration"))
                .toList();
        selftest = link.load("load.SelftestLoad", MIB, 0, String.join(",", sinks), "peerCredits=" + DEEP);
    }

    /** The small requests come first, since they give the compilers the most calls to count. */
    List<Row> rows() {
        List<Row> rows = new ArrayList<>(List.of(
                rails(),
                deep(),
                roundTrip(),
                bulk("write"),
                bulk("read"),
                StreamRows.bulk("rdma-stream", fabric, link)));
        if (!inGuests) {
            rows.add(pool());
        }
        return rows;
    }

    static boolean affects(String setting, Row row) {
        return row.name.startsWith("rdma-")
                && switch (setting) {
                    // The other rows have too few buffers for a large slab, or allocate them on the loop.
                    case "huge_pages" -> row.name.equals(POOL);
                    // Only writes to a peer with several paths go in steps.
                    case "whole_writes" -> row.name.equals(RAILS);
                    // Small messages use neither relaxed memory nor windows.
                    case "relaxed_ordering", "windows_on_demand" -> row.size == MIB;
                    default -> true;
                };
    }

    /** Many buffers strain a card's cache of address translations, which Soft-RoCE does not have. */
    private Row pool() {
        Row row = new Row(POOL, fabric + ", 1 MiB through 64 buffers", MIB, Figure.BULK);
        row.add("jlnet", "jlnet", link.load("load.PutLoad", MIB, BULK_DEPTH, "pool"));
        return row;
    }

    /** In guests, each rail is held to a rate that their CPUs can fill. */
    private Row rails() {
        Row row = new Row(RAILS, fabric + ", 1 MiB on rails", MIB, Figure.BULK);
        Rival two = row.add("jlnet", "jlnet, two rails", link.load("load.PutLoad", MIB, BULK_DEPTH, "+" + secondRail));
        row.target(two, 1.8, row.add("one", "jlnet, one rail", link.load("load.PutLoad", MIB, BULK_DEPTH, "-")));
        return row;
    }

    private Row bulk(String direction) {
        Row row = new Row("rdma-" + direction, fabric + ", 1 MiB " + direction, MIB, Figure.BULK);
        List<Rival> ours = new ArrayList<>();
        for (String mode : sinks) {
            String test = mode + " --concurrency " + BULK_DEPTH + " --test " + direction + " --size ";
            Rival rival = row.add(ours.isEmpty() ? "jlnet" : mode, "jlnet, sinks " + mode, selftest, test + "1M");
            // Small transfers take the path of large ones, which come too seldom in a guest to get it compiled.
            rival.warmUpWork = test + "8K";
            ours.add(rival);
        }
        Rival lst = kernel.addTo(
                row,
                BULK_DEPTH,
                "brw " + direction + " size=1M",
                "\\[" + (direction.equals("read") ? "W" : "R") + "] Avg: *([0-9.]+) *MiB/s");
        ours.forEach(rival -> row.target(rival, 1, lst));
        row.target(
                ours.get(0),
                0.95,
                row.add(
                        "perftest",
                        "ib_write_bw",
                        (work, millis) -> Map.of(
                                "seconds",
                                1.0,
                                "ops",
                                perftest(
                                        "ib_write_bw -s 1048576 -t 8 -Q 1 -n "
                                                + (fabric.equals("RDMA") ? 5 * millis : 8 + millis / 80),
                                        "^ *1048576 +\\S+ +\\S+ +([0-9.]+)"))));
        return row;
    }

    private Row roundTrip() {
        Row row = new Row("rdma-ping", fabric + ", small round trip", PING_BYTES, Figure.MEAN);
        Rival ours = row.add("jlnet", "jlnet", selftest, "auto --test ping --concurrency 1");
        row.target(ours, 1, pings(row, 1));
        row.target(
                Figure.MEDIAN,
                ours,
                1.25,
                row.add(
                        "perftest",
                        "ib_send_lat -e, doubled",
                        (work, millis) -> Map.of(
                                "p50_us",
                                2
                                        * perftest(
                                                "ib_send_lat -e -s 280 -n " + Math.max(5, millis / 2),
                                                "^ *280 +\\S+ +\\S+ +\\S+ +([0-9.]+)"))));
        return row;
    }

    private Row deep() {
        Row row = new Row("rdma-deep", fabric + ", small requests, " + DEEP + " deep", PING_BYTES, Figure.RATE);
        row.target(
                row.add("jlnet", "jlnet", selftest, "auto --test ping --concurrency " + DEEP), 1.2, pings(row, DEEP));
        return row;
    }

    private Rival pings(Row row, int concurrency) {
        return kernel.addTo(row, concurrency, "ping", "\\[R] Avg: *([0-9.]+) *RPC/s");
    }

    private double perftest(String command, String pattern) throws IOException {
        String common = command + " -R -F";
        String ready = "rdma resource show cm_id | grep -q 'LISTEN.*:18515'";
        return Side.number(
                Launch.once(link.server(), common, ready, link.client(), common + " " + link.server().address),
                pattern);
    }
}

package io.jlnet.test.bench.compare;

import static io.jlnet.test.bench.compare.Link.BULK_DEPTH;
import static io.jlnet.test.bench.compare.Link.MIB;
import static io.jlnet.test.bench.compare.Link.SMALL;

import io.jlnet.test.bench.compare.Row.Rival;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** jlnet's tcp driver against iperf3, sockperf, UCX, Netty and JUCX; and RPC against the LNet level and gRPC. */
record TcpRows(Link link) {
    private static final int PIPELINE_DEPTH = 255;
    private static final int CALLERS = 32;
    private static final String PUTS = "load.PutLoad";
    private static final String NETTY = "load.NettyLoad";
    private static final String INLINE = "executor=inline";
    private static final String NO_UCX = "JLNET_UCX names no UCX installation, and there is no micromamba to make one";

    List<Row> rows() throws IOException {
        return List.of(
                bulk(),
                latency(),
                spinning(),
                pipelined(),
                file(),
                calls(
                        new Row("rpc-small", "RPC with defaults, 64 B, " + CALLERS + " deep", SMALL, Figure.RATE),
                        CALLERS,
                        3),
                calls(new Row("rpc-bulk", "RPC with defaults, 1 MiB", MIB, Figure.BULK), BULK_DEPTH, 2));
    }

    private Row bulk() {
        Row row = new Row("tcp-bulk", "TCP, 1 MiB", MIB, Figure.BULK);
        Rival ours = row.add("jlnet", "jlnet", link.load(PUTS, MIB, BULK_DEPTH, "-"));
        Rival selftest = row.add(
                "selftest",
                "jlnet selftest",
                link.load("load.SelftestLoad", MIB, 0, "auto"),
                "auto --test write --size 1M");
        String address = link.server().address;
        Rival iperf = row.add(
                "iperf3",
                "iperf3",
                new SocketProgram(
                        link.client(),
                        link.server(),
                        "iperf3 -s -i 0 -B " + address + " -p PORT",
                        "iperf3 -c " + address + " -i 0 -p PORT -l 1M -t " + SocketProgram.LIFE_SECONDS,
                        MIB));
        Rival jucx = jucx(row, MIB, BULK_DEPTH);
        for (Rival each : List.of(ours, selftest)) {
            row.target(each, 1, iperf);
            row.target(each, 1, jucx);
        }
        row.target(ours, 1, row.add("netty", "Netty", link.load(NETTY, MIB, BULK_DEPTH, "-")));
        row.target(row.add("rpc", "jlnet RPC", link.load("load.RpcLoad", MIB, BULK_DEPTH, "-", INLINE)), 0.95, ours);
        Rival threads =
                row.add("threads", "jlnet, 2 I/O threads", link.load(PUTS, MIB, BULK_DEPTH, "-", "ioThreads=2"));
        row.target(threads, Double.NaN, ours);
        row.target(Figure.cost("the loop's share of the sender's CPU", "%", "send_loop_percent"), threads, 10, null);
        row.target(Figure.cost("the loop's share of the receiver's CPU", "%", "serve_loop_percent"), threads, 10, null);
        return row;
    }

    private Row latency() throws IOException {
        Row row = new Row("tcp-latency", "TCP, 64 B round trip", SMALL, Figure.MEDIAN);
        Rival ours = row.add("jlnet", "jlnet", link.load(PUTS, SMALL, 1, "-"));
        row.target(Figure.MEAN, ours, 1, sockperf(row, false));
        row.target(ours, 1, row.add("netty", "Netty", link.load(NETTY, SMALL, 1, "-")));
        row.target(row.add("rpc", "jlnet RPC", link.load("load.RpcLoad", SMALL, 1, "-", INLINE)), 1.1, ours);
        return row;
    }

    private Row spinning() throws IOException {
        Row row = new Row("tcp-spin", "TCP, 64 B round trip, spinning", SMALL, Figure.MEDIAN);
        Rival ours = row.add("jlnet", "jlnet", link.load(PUTS, SMALL, 1, "spin", "progress=busy_polling"));
        row.target(Figure.MEAN, ours, 1.1, sockperf(row, true));
        row.target(ours, 1, row.add("netty", "Netty", link.load(NETTY, SMALL, 1, "spin")));
        row.target(ours, 1, jucx(row, SMALL, 1));
        return row;
    }

    private Row pipelined() {
        Row row = new Row("tcp-pipelined", "TCP, 64 B, " + PIPELINE_DEPTH + " deep", SMALL, Figure.RATE);
        Rival ours =
                row.add("jlnet", "jlnet", link.load(PUTS, SMALL, PIPELINE_DEPTH, "-", "peerCredits=" + PIPELINE_DEPTH));
        row.target(ours, 1.2, row.add("netty", "Netty", link.load(NETTY, SMALL, PIPELINE_DEPTH, "-")));
        row.target(
                ours,
                5,
                Launch.UCX == null ? row.skip("ucx", NO_UCX) : row.add("ucx", "UCX tag_bw", this::tagBandwidth));
        row.target(row.add("defaults", "jlnet with defaults", link.load(PUTS, SMALL, PIPELINE_DEPTH, "-")), 0.8, ours);
        return row;
    }

    private Row file() {
        Row row = new Row("tcp-file", "TCP, a cached file of 1 MiB", MIB, Figure.BULK);
        Rival ours = row.add("jlnet", "jlnet", link.load(PUTS, MIB, BULK_DEPTH, "file"));
        row.target(ours, 1, row.add("netty", "Netty FileRegion", link.load(NETTY, MIB, BULK_DEPTH, "file")));
        return row;
    }

    private Row calls(Row row, int depth, double factor) {
        Rival ours = row.add("jlnet", "jlnet", link.load("load.FutureLoad", row.size, depth, "-"));
        Rival grpc = row.add("grpc", "grpc-java", link.load("load.GrpcLoad", row.size, depth, "defaults"), "future");
        row.target(ours, factor, grpc);
        row.target(Figure.cost("p99", "µs", "p99_us"), ours, 1, grpc);
        return row;
    }

    private Rival jucx(Row row, int size, int depth) {
        return Launch.UCX == null
                ? row.skip("jucx", NO_UCX)
                : row.add("jucx", "JUCX, spinning", link.load("load.JucxLoad", size, depth, "spin"));
    }

    private Rival sockperf(Row row, boolean spin) throws IOException {
        String common = " --tcp -i " + link.server().address + " -p PORT" + (spin ? " --nonblocked" : "");
        return row.add(
                "sockperf",
                "sockperf",
                new SocketProgram(
                        link.client(),
                        link.server(),
                        (spin ? Launch.pin(link.server(), 0) : "") + "sockperf server" + common,
                        (spin ? Launch.pin(link.client(), 1) : "") + "sockperf ping-pong" + common + " -m 64 -t "
                                + SocketProgram.LIFE_SECONDS,
                        SMALL));
    }

    private Map<String, Double> tagBandwidth(String work, int millis) throws IOException {
        String port = Integer.toString(Launch.nextPort());
        String perftest =
                Launch.ucxEnvironment(link.server()) + Side.quote(Launch.UCX + "/bin/ucx_perftest") + " -p " + port;
        String output = Launch.once(
                link.server(),
                perftest,
                Launch.listens(port),
                link.client(),
                perftest + " " + Launch.ucxAddress(link.server()) + " -t tag_bw -s 64 -O " + PIPELINE_DEPTH + " -n "
                        + 150 * millis);
        return Map.of("ops", Side.number(output, "^Final:.* ([0-9.]+) *$"), "seconds", 1.0);
    }
}

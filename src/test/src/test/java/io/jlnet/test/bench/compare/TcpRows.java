package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import io.jlnet.test.bench.load.Load;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;

/** jlnet's tcp driver against iperf3, sockperf, UCX, Netty and JUCX; and RPC against the LNet level. */
final class TcpRows {
    private static final int MIB = 1 << 20;
    private static final int SMALL = 64;
    private static final int BULK_DEPTH = 8;
    private static final int PIPELINE_DEPTH = 255;
    private static final String SAID_READY = "grep -q ^ready $log";

    private final Plan plan;
    private final Side client;
    private final Side server;
    private final String ucx = System.getenv("JLNET_UCX");
    // A fresh one for each run, since UCX cannot take a port that has lingering connections.
    private int port = 20000 + (int) (ProcessHandle.current().pid() % 20) * 500;

    TcpRows(Plan plan, Side client, Side server) {
        this.plan = plan;
        this.client = client;
        this.server = server;
        if (ucx == null) {
            plan.skips.add("UCX and JUCX: JLNET_UCX names no UCX installation, and there is no micromamba to make one");
        }
    }

    void measure() throws IOException, InterruptedException {
        bulk();
        roundTrip();
        pipelined();
        plan.measure("tcp");
    }

    void measureLatency() throws IOException, InterruptedException {
        roundTrip();
        plan.measure("latency");
    }

    private void bulk() {
        String work = "TCP, 1 MiB";
        Series ours = load(work, "jlnet", MIB, BULK_DEPTH, false);
        Series iperf = plan.series(work, "iperf3", "MiB/s");
        plan.trial(() -> iperf.take(
                pair(
                        "iperf3 -s -B " + server.address() + " -p PORT",
                        "iperf3 -c " + server.address() + " -p PORT -l 1M -f M -O 1 -t " + plan.seconds),
                "([0-9.]+) MBytes/sec.*receiver",
                1));
        plan.atLeast(ours, 0.9, iperf);
        plan.atLeast(ours, 1, load(work, "netty", MIB, BULK_DEPTH, false));
        plan.atLeast(ours, 1, load(work, "jucx", MIB, BULK_DEPTH, true));
        plan.atLeast(load(work, "jlnet-rpc", MIB, BULK_DEPTH, false), 0.95, ours);
    }

    private void roundTrip() {
        String work = "TCP, 64 B round trip";
        // Those that are close to each other run next to each other.
        Series rpc = load(work, "jlnet-rpc", SMALL, 1, false);
        Series sleeping = load(work, "jlnet", SMALL, 1, false);
        plan.atMost(sleeping, 1, sockperf(work, false));
        plan.atMost(sleeping, 1, load(work, "netty", SMALL, 1, false));
        plan.atMost(rpc, 1.1, sleeping);
        Series sockperf = sockperf(work, true);
        Series spinning = load(work, "jlnet", SMALL, 1, true);
        plan.atMost(spinning, 1.15, sockperf);
        plan.atMost(spinning, 1, load(work, "netty", SMALL, 1, true));
        plan.atMost(spinning, 1, load(work, "jucx", SMALL, 1, true));
    }

    private void pipelined() {
        String work = "TCP, 64 B, " + PIPELINE_DEPTH + " deep";
        Series ours = load(work, "jlnet", SMALL, PIPELINE_DEPTH, false);
        Series tagBw = plan.series(work, "UCX tag_bw", "per s");
        if (ucx != null) {
            String perftest = ucxEnvironment() + Side.quote(ucx + "/bin/ucx_perftest") + " -p PORT";
            plan.trial(() -> tagBw.take(
                    pair(
                            perftest,
                            perftest + " " + ucxAddress() + " -t tag_bw -s 64 -O " + PIPELINE_DEPTH + " -n "
                                    + 150_000 * plan.seconds),
                    "^Final:.* ([0-9.]+) *$",
                    1));
        }
        plan.atLeast(ours, 5, tagBw);
        plan.atLeast(ours, 1, load(work, "netty", SMALL, PIPELINE_DEPTH, false));
    }

    private Series sockperf(String work, boolean spin) {
        Series series = plan.series(work, spin ? "sockperf, spinning" : "sockperf", "µs");
        String common = " --tcp -i " + server.address() + " -p PORT" + (spin ? " --nonblocked" : "");
        plan.trial(() -> series.take(
                pair(
                        pin(spin, 0) + "sockperf server" + common,
                        pin(spin, 1) + "sockperf ping-pong" + common + " -m 64 --full-rtt -t " + plan.seconds),
                "percentile 50.000 = *([0-9.]+)",
                1));
        return series;
    }

    private Series load(String work, String transport, int size, int depth, boolean spin) {
        String who = Map.of("jlnet-rpc", "jlnet RPC", "netty", "Netty", "jucx", "JUCX")
                .getOrDefault(transport, transport);
        String unit = size == MIB ? "MiB/s" : depth == 1 ? "µs" : "per s";
        String key = size == MIB ? "mib_per_s" : depth == 1 ? "p50_us" : "ops_per_s";
        Series series = plan.series(work, who + (spin ? ", spinning" : ""), unit);
        boolean needsUcx = transport.equals("jucx");
        if (ucx != null || !needsUcx) {
            String java = (needsUcx ? ucxEnvironment() : "")
                    + Side.java("-XX:+UseParallelGC", Load.class.getName())
                    + transport;
            plan.trial(() -> {
                String rest = " %s %s %d %d %d %d %s"
                        .formatted(
                                needsUcx ? ucxAddress() : server.address(),
                                client.address(),
                                port++,
                                size,
                                depth,
                                plan.seconds,
                                spin ? "spin" : "sleep");
                String serve = pin(spin, 0) + java + " serve" + rest;
                series.take(server.serving(serve, SAID_READY, client, pin(spin, 1) + java + " send" + rest), key);
            });
        }
        return series;
    }

    /** Two ends that spin get a CPU each, since on the same one they would take turns by the millisecond. */
    private String pin(boolean spin, int end) throws IOException {
        if (!spin || !isLoopback()) {
            return "";
        }
        String mask =
                Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*Cpus_allowed:\\s*(\\S+).*", "$1");
        BigInteger allowed = new BigInteger(mask.replace(",", ""), 16);
        int[] cpus =
                IntStream.range(0, allowed.bitLength()).filter(allowed::testBit).toArray();
        return "taskset -c " + cpus[end % cpus.length] + " ";
    }

    /** UCX would otherwise use shared memory, or RDMA. Its signal handlers are not for a JVM. */
    private String ucxEnvironment() {
        return "env LD_LIBRARY_PATH=" + Side.quote(ucx + "/lib")
                + " UCX_TLS=tcp UCX_ERROR_SIGNALS= UCX_TCP_TX_SEG_SIZE=1M UCX_TCP_RX_SEG_SIZE=1M "
                + (isLoopback() ? "UCX_NET_DEVICES=lo " : "");
    }

    /** UCX knows a device by its one address. */
    private String ucxAddress() {
        return isLoopback() ? "127.0.0.1" : server.address();
    }

    private boolean isLoopback() {
        return server.address().startsWith("127.");
    }

    private String pair(String serve, String send) throws IOException, InterruptedException {
        String chosen = Integer.toString(port++);
        return server.serving(
                serve.replace("PORT", chosen),
                "ss -Hltn sport = " + chosen + " | grep -q .",
                client,
                send.replace("PORT", chosen));
    }
}

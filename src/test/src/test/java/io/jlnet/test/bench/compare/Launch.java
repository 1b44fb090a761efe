package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Parts of the commands that start programs. */
final class Launch {
    static final String UCX = System.getenv("JLNET_UCX");
    private static final int PORTS_EACH = 4;

    // Fresh ones for each start, since UCX cannot take a port that has lingering connections.
    private static final AtomicInteger PORT =
            new AtomicInteger(10000 + (int) (ProcessHandle.current().pid() % 5000) * 3);

    private Launch() {}

    static int nextPort() {
        return PORT.addAndGet(PORTS_EACH);
    }

    static String listens(String port) {
        return "ss -Hltn sport = " + port + " | grep -q .";
    }

    /** Runs a server for as long as its client runs, and returns what that prints. */
    static String once(Side server, String serve, String readyTest, Side client, String send) throws IOException {
        Job job = new Job(server, serve, false);
        try {
            job.await(readyTest);
            return client.run("timeout 120 " + send);
        } finally {
            job.end();
        }
    }

    /** Two ends that spin get a CPU each, since on the same one they would take turns by the millisecond. */
    static String pin(Side side, int end) throws IOException {
        if (!side.isLoopback()) {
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
    static String ucxEnvironment(Side side) {
        return "env LD_LIBRARY_PATH=" + Side.quote(UCX + "/lib")
                + " UCX_TLS=tcp UCX_ERROR_SIGNALS= UCX_TCP_TX_SEG_SIZE=1M UCX_TCP_RX_SEG_SIZE=1M "
                + (side.isLoopback() ? "UCX_NET_DEVICES=lo " : "");
    }

    /** UCX knows a device by its one address. */
    static String ucxAddress(Side server) {
        return server.isLoopback() ? "127.0.0.1" : server.address;
    }
}

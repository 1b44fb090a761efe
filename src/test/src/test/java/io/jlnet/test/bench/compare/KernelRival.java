package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Kernel LNet in both guests, on their second rail, with the same credits as jlnet has on the first. */
final class KernelRival {
    static final int WARM_UP_SECONDS = 2;
    private static final String CLIENT = "10.77.1.1@o2ib";
    private static final String SERVER = "10.77.1.2@o2ib";

    private final Side console;
    private final String prologue;
    private final int seconds;

    KernelRival(Path build, Side client, Side server, int seconds) throws IOException, InterruptedException {
        this.console = client;
        this.prologue = "cd " + Side.quote(build.toAbsolutePath()) + "; PATH=$PWD:$PATH\n";
        this.seconds = seconds;
        for (Side side : List.of(client, server)) {
            side.run(prologue + """
                    modprobe -a sunrpc rdma_cm
                    insmod libcfs.ko; insmod lnet.ko; insmod ko2iblnd.ko peer_credits=32
                    lnetctl lnet configure; lnetctl net add --net o2ib --if eth1
                    insmod lnet_selftest.ko
                    """);
        }
    }

    /** Returns MiB per second. */
    double bulk(String direction) throws IOException, InterruptedException {
        String serverSide = direction.equals("read") ? "W" : "R";
        return Plan.number(lst(8, "brw " + direction + " size=1M"), "\\[" + serverSide + "] Avg: *([0-9.]+) *MiB/s");
    }

    /** Returns requests per second. */
    double pings(int concurrency) throws IOException, InterruptedException {
        return Plan.number(lst(concurrency, "ping"), "\\[R] Avg: *([0-9.]+) *RPC/s");
    }

    private String lst(int concurrency, String test) throws IOException, InterruptedException {
        return console.run(prologue + "export LST_SESSION=$$; lst new_session bench; lst add_batch load\n"
                + "lst add_group clients " + CLIENT + "; lst add_group servers " + SERVER + "\n"
                + "lst add_test --batch load --concurrency " + concurrency + " --from clients --to servers " + test
                + "\n"
                + "lst run load; sleep " + WARM_UP_SECONDS + "; lst stat --count 1 --delay " + seconds
                + " servers; lst stop load; lst end_session");
    }
}

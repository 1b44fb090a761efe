package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Kernel LNet in both guests, on their second rail, with the same credits as jlnet has on the first. */
final class KernelRival {
    private static final String CLIENT = "10.77.1.1@o2ib";
    private static final String SERVER = "10.77.1.2@o2ib";

    private final Link link;
    private final boolean inGuests;
    private final String builds = System.getenv().getOrDefault("JLNET_KERNEL_PEERS", "");
    private String prologue;

    KernelRival(Link link, boolean inGuests) {
        this.link = link;
        this.inGuests = inGuests;
    }

    /** The pattern finds the operations a second in what {@code lst stat} prints. */
    Row.Rival addTo(Row row, int concurrency, String test, String pattern) {
        if (!inGuests || builds.isEmpty()) {
            return row.skip(
                    "lst",
                    inGuests
                            ? "JLNET_KERNEL_PEERS names no folder of kernel LNet builds"
                            : "the benchmark loads kernel modules in its own guests only");
        }
        return row.add(
                "lst",
                "kernel lst",
                (work, millis) -> Map.of("ops", Side.number(lst(concurrency, test, millis), pattern), "seconds", 1.0));
    }

    private void load() throws IOException {
        try (Stream<Path> all = Files.list(Path.of(builds))) {
            Path newest = all.filter(Files::isDirectory)
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new IOException(builds + " has no build of kernel LNet"));
            prologue = "cd " + Side.quote(newest.toAbsolutePath()) + "; PATH=$PWD:$PATH\n";
        }
        for (Side side : List.of(link.client(), link.server())) {
            side.run(prologue + """
                    modprobe -a sunrpc rdma_cm
                    insmod libcfs.ko; insmod lnet.ko; insmod ko2iblnd.ko peer_credits=32
                    lnetctl lnet configure; lnetctl net add --net o2ib --if eth1
                    insmod lnet_selftest.ko
                    """);
        }
    }

    private String lst(int concurrency, String test, int millis) throws IOException {
        if (prologue == null) {
            load();
        }
        return link.client()
                .run(prologue + "export LST_SESSION=$$; lst new_session bench; lst add_batch load\n"
                        + "lst add_group clients " + CLIENT + "; lst add_group servers " + SERVER + "\n"
                        + "lst add_test --batch load --concurrency " + concurrency + " --from clients --to servers "
                        + test + "\n"
                        + "lst run load; sleep " + millis / 4e3 + "; lst stat --count 1 --delay "
                        + Math.max(1, millis / 1000)
                        + " servers; lst stop load; lst end_session");
    }
}

package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code src/test/bench} runs. */
@Command(
        name = "src/test/bench",
        description =
                "Runs jlnet and each rival in turn, and prints medians, ranges and ratios. See docs/performance.md.")
public final class Bench implements Callable<Integer> {
    enum Group {
        TCP,
        RDMA,
        COST,
        LATENCY,
        PEERS,
        RAILS,
        BULK,
        STREAMS,
        RDMA_STREAM
    }

    @Parameters(
            description =
                    "tcp, rdma, cost, streams or rdma_stream (all five); latency is a part of tcp, rails of rdma, and peers of cost;"
                            + " bulk is rdma's 1 MiB rows, with memory windows too")
    List<Group> groups = List.of(Group.TCP, Group.RDMA, Group.COST, Group.STREAMS, Group.RDMA_STREAM);

    @Option(names = "--rounds", description = "how often each is run (3)")
    int rounds = 3;

    @Option(names = "--seconds", description = "for how long, after warming up (4)")
    int seconds = 4;

    @Option(
            names = "--hosts",
            paramLabel = "HERE,THERE",
            split = ",",
            hideParamSyntax = true,
            description = "this host's address and another's, in place of loopback and guests")
    List<String> hosts;

    @Option(names = "--shell", description = "what runs a script on the other host (ssh THERE)")
    String shell;

    @Option(names = "--chart", paramLabel = "FILE", description = "also draws the ratios, as SVG")
    Path chart;

    @Option(names = "--help", usageHelp = true)
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println("bench: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rounds < 1
                || seconds < 1
                || (hosts != null
                        && (hosts.size() != 2 || !hosts.stream().allMatch(host -> host.matches("[0-9.]+"))))) {
            throw new IllegalArgumentException(
                    "--rounds and --seconds are positive, and --hosts takes two IPv4 addresses");
        }
        Plan plan = new Plan(rounds, seconds);
        try {
            measure(plan);
        } finally {
            plan.dropUnfinished();
            Report report = new Report(plan);
            System.out.write(report.markdown().getBytes(StandardCharsets.UTF_8));
            System.out.flush();
            if (chart != null) {
                Files.writeString(chart, report.svg());
            }
        }
        return 0;
    }

    private void measure(Plan plan) throws IOException, InterruptedException {
        Side client = new Side(Side.LOCAL_SHELL, hosts == null ? "127.77.0.1" : hosts.get(0));
        Side server = hosts == null
                ? new Side(Side.LOCAL_SHELL, "127.77.0.2")
                : new Side(
                        shell == null
                                ? List.of("ssh", hosts.get(1))
                                : List.of(shell.strip().split("\\s+", -1)),
                        hosts.get(1));
        if ((wantsRdmaRows() || groups.contains(Group.RAILS) || groups.contains(Group.RDMA_STREAM)) && hosts == null) {
            measureInGuests(plan);
        } else if (wantsRdmaRows()) {
            plan.skips.add("kernel lst: the benchmark loads kernel modules in its own guests only");
            measure(new RdmaRows(plan, client, server, "RDMA", null));
        }
        if (groups.contains(Group.RDMA_STREAM) && hosts != null) {
            new StreamRows(plan, client, server).measureRdma("RDMA");
        }
        if (groups.contains(Group.STREAMS)) {
            new StreamRows(plan, client, server).measure();
        }
        if (groups.contains(Group.TCP)) {
            new TcpRows(plan, client, server).measure();
        } else if (groups.contains(Group.LATENCY)) {
            new TcpRows(plan, client, server).measureLatency();
        }
        if (groups.contains(Group.COST)) {
            new CostRows(plan).measure();
        } else if (groups.contains(Group.PEERS)) {
            new CostRows(plan).measurePeers();
        }
    }

    private boolean wantsRdmaRows() {
        return groups.contains(Group.RDMA) || groups.contains(Group.BULK);
    }

    private void measure(RdmaRows rows) throws IOException, InterruptedException {
        if (groups.contains(Group.RDMA)) {
            rows.measure();
        } else {
            rows.measureBulk();
        }
    }

    private void measureInGuests(Plan plan) throws IOException, InterruptedException {
        Side here = new Side(Side.LOCAL_SHELL, "this host");
        Side client = new Side(List.of("src/test/guest", "exec", "1"), "10.77.0.1");
        Side server = new Side(List.of("src/test/guest", "exec", "2"), "10.77.0.2");
        try {
            here.run("src/test/guest up 1; src/test/guest up 2");
            // First, since the kernel rival keeps the second rail.
            if (groups.contains(Group.RDMA) || groups.contains(Group.RAILS)) {
                new RailRows(plan, client, server).measure();
            }
            if (groups.contains(Group.RDMA_STREAM)) {
                new StreamRows(plan, client, server).measureRdma("Soft-RoCE");
            }
            if (wantsRdmaRows()) {
                measure(new RdmaRows(plan, client, server, "Soft-RoCE", kernelRival(plan, client, server)));
            }
        } finally {
            here.run("src/test/guest clean");
        }
    }

    private KernelRival kernelRival(Plan plan, Side client, Side server) throws IOException, InterruptedException {
        Path build = newestKernelBuild();
        if (build == null) {
            plan.skips.add("kernel lst: JLNET_KERNEL_PEERS names no folder of kernel LNet builds");
            return null;
        }
        return new KernelRival(build, client, server, seconds);
    }

    private static Path newestKernelBuild() throws IOException {
        String folder = System.getenv("JLNET_KERNEL_PEERS");
        if (folder == null || folder.isEmpty()) {
            return null;
        }
        try (Stream<Path> builds = Files.list(Path.of(folder))) {
            return builds.filter(Files::isDirectory)
                    .max(Comparator.naturalOrder())
                    .orElse(null);
        }
    }
}

package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code src/test/bench} runs. */
@Command(
        name = "src/test/bench",
        sortOptions = false,
        description =
                "Runs jlnet and its rivals in alternating slices, and prints ratios with their intervals. See docs/performance.md.")
public final class Bench implements Callable<Integer> {
    private static final String RELEASE = "14a21ca";
    private static final String IPV4 = "((25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])(\\.(?!$)|$)){4}";
    private static final String GUEST = "src/test/guest ";

    @Parameters(paramLabel = "ROW", description = "rows, or their groups tcp, rpc, stream, cost and rdma (all)")
    List<String> names = List.of("tcp", "rpc", "stream", "cost", "rdma");

    @Option(names = "--list", description = "names the rows and rivals that would run")
    boolean list;

    @Option(names = "--only", paramLabel = "RIVAL", split = ",", description = "runs only these rivals")
    List<String> only = new ArrayList<>();

    @Option(names = "--rounds", description = "how often each program is started (1)")
    int rounds = 1;

    @Option(names = "--slices", description = "for each rival in a round (15; in guests 6)")
    Integer slices;

    @Option(names = "--millis", description = "the length of a slice (200; in guests 1000)")
    Integer millis;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "the longest wait for a program's JIT to rest (30)")
    int warmUp = 30;

    @Option(
            names = "--against",
            paramLabel = "REV",
            defaultValue = "${env:JLNET_AGAINST:-" + RELEASE + "}",
            description =
                    "the rival 'released': a commit, a built checkout or none (JLNET_AGAINST, or the last release)")
    String against;

    @Option(
            names = "--variant",
            paramLabel = "NAME:WORD,...",
            description =
                    "adds jlnet as a rival with JVM options, or settings of NetConfig and NodeBuilder: two:connsPerPeer=2,-Dkey=1")
    List<String> variants = new ArrayList<>();

    @Option(
            names = "--switch",
            paramLabel = "NAME",
            split = ",",
            description =
                    "with --hosts, adds the rival no-NAME to the rows that a setting for RDMA cards can affect: relaxed_ordering, huge_pages, windows_on_demand, numa_local, whole_writes, or all")
    List<String> switches = new ArrayList<>();

    @Option(
            names = "--hosts",
            paramLabel = "HERE,THERE",
            split = ",",
            hideParamSyntax = true,
            description = "this host's address and another's, in place of loopback and guests")
    List<String> hosts;

    @Option(names = "--shell", description = "what runs a command, with its input, on the other host (ssh THERE)")
    String shell;

    @Option(
            names = "--rail",
            paramLabel = "INTERFACE",
            description = "a second RDMA interface of both hosts, for rdma-rails")
    String rail;

    @Option(
            names = "--attach",
            paramLabel = "SCRIPT",
            description =
                    "runs SCRIPT start|stop ROW RIVAL serve|send PID around each JVM's measured slices, as for a profiler")
    String attach;

    @Option(names = "--chart", paramLabel = "FILE", description = "also draws the ratios, as SVG")
    Path chart;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true)
    boolean help;

    @Spec
    CommandSpec spec;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench()).setExecutionExceptionHandler((failure, command, parsed) -> {
            command.getErr().println("bench: " + failure.getMessage());
            return 1;
        });
    }

    @Override
    public Integer call() throws IOException {
        checkOptions();
        List<Variant> added =
                new ArrayList<>(variants.stream().map(Variant::parse).toList());
        List<Variant> switched = (switches.contains("all") ? RdmaRows.SWITCHES : switches)
                .stream().map(Variant::without).toList();
        added.addAll(switched);
        try (Side here = Side.local("127.77.0.1");
                Side client = Side.local(hosts == null ? here.address : hosts.get(0));
                Side server = hosts == null ? Side.local("127.77.0.2") : otherHost()) {
            Link tcp = new Link(client, server, "tcp");
            Link alone = new Link(here, null, "tcp");
            List<Row> rows = new ArrayList<>(new TcpRows(tcp).rows());
            rows.addAll(new StreamRows(tcp, alone).rows());
            rows.addAll(new CostRows(alone).rows());
            List<Row> rdma = new RdmaRows(new Link(client, server, "o2ib"), hosts == null, rail).rows();
            rows.addAll(rdma);
            checkNames(rows, added);
            List<Row> skipped = chosen(rdma).stream()
                    .filter(row -> hosts != null && rail == null && row.name.equals(RdmaRows.RAILS))
                    .toList();
            for (Row row : skipped) {
                rows.remove(row);
                row.skip("all", "--rail names no second interface");
            }
            checkSwitches(switched, chosen(rows));
            if (!against.equals("none") && (only.isEmpty() || only.contains("released"))) {
                added.add(released(hosts == null ? List.of(here) : List.of(here, server)));
            }
            Plan plan = new Plan(rounds, warmUp, only, added, attach);
            if (list) {
                PrintWriter out = spec.commandLine().getOut();
                skipped.forEach(row -> out.println(row.name + ": " + String.join("; ", row.notes)));
                out.print(plan.list(chosen(rows)));
                out.flush();
                return 0;
            }
            if (hosts == null) {
                rows.removeAll(rdma);
            }
            plan.measured.addAll(skipped);
            try {
                plan.measure(
                        chosen(rows), Objects.requireNonNullElse(slices, 15), Objects.requireNonNullElse(millis, 200));
                if (hosts == null && !chosen(rdma).isEmpty()) {
                    measureInGuests(plan, here);
                }
            } finally {
                report(new Report(plan.measured));
            }
            return plan.hasFailed ? 1 : 0;
        }
    }

    private void checkOptions() throws IOException {
        if (rounds < 1 || (slices != null && slices < 1) || (millis != null && millis < 1)) {
            throw new IllegalArgumentException("--rounds, --slices and --millis are positive");
        }
        if (chart != null) {
            Path target = Files.exists(chart) ? chart : chart.toAbsolutePath().getParent();
            if (Files.isDirectory(chart) || !Files.isWritable(target)) {
                throw new IllegalArgumentException(
                        "--chart takes a writable file in a folder that exists, not " + chart);
            }
        }
        if (hosts == null) {
            if (shell != null || rail != null || !switches.isEmpty()) {
                throw new IllegalArgumentException("--shell, --rail and --switch need --hosts");
            }
        } else if (hosts.size() != 2 || !hosts.stream().allMatch(host -> host.matches(IPV4))) {
            throw new IllegalArgumentException("--hosts takes two IPv4 addresses");
        } else if (!list && !isOwn(InetAddress.getByName(hosts.get(0)))) {
            throw new IllegalArgumentException(
                    "--hosts takes this host's address first, and " + hosts.get(0) + " is not one");
        }
    }

    private static boolean isOwn(InetAddress address) throws IOException {
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }

    private void checkSwitches(List<Variant> switched, List<Row> rows) {
        List<String> idle = switched.stream()
                .filter(variant -> rows.stream().noneMatch(variant.joins()))
                .map(Variant::name)
                .toList();
        if (!idle.isEmpty()) {
            String problem = "none of these rows can show " + String.join(", ", idle)
                    + "; name the group rdma, with --rail for whole_writes";
            // With all, one card is enough for the other four.
            if (!switches.contains("all") || idle.size() == switched.size()) {
                throw new IllegalArgumentException(problem);
            }
            spec.commandLine().getErr().println("bench: " + problem);
        }
    }

    private Side otherHost() throws IOException {
        if (list) {
            // A listing runs nothing there.
            return Side.local(hosts.get(1));
        }
        List<String> command = new ArrayList<>(
                shell == null
                        ? List.of("ssh", hosts.get(1))
                        : List.of(shell.strip().split("\\s+", -1)));
        command.add("bash");
        return new Side(command, hosts.get(1));
    }

    private void checkNames(List<Row> rows, List<Variant> added) {
        for (String name : names) {
            if (rows.stream().noneMatch(row -> isNamed(row, name))) {
                throw new IllegalArgumentException("there is no row " + name + "; see --list");
            }
        }
        Set<String> rivals = new HashSet<>(Set.of("released", "lst", "ucx", "jucx"));
        chosen(rows).forEach(row -> row.rivals.forEach(rival -> rivals.add(rival.name)));
        added.forEach(variant -> rivals.add(variant.name()));
        for (String name : only) {
            if (!rivals.contains(name)) {
                throw new IllegalArgumentException("these rows have no rival " + name + "; see --list");
            }
        }
    }

    private List<Row> chosen(List<Row> rows) {
        return rows.stream()
                .filter(row -> names.stream().anyMatch(name -> isNamed(row, name)))
                .toList();
    }

    private static boolean isNamed(Row row, String name) {
        return row.name.equals(name) || row.name.split("-", 2)[0].equals(name);
    }

    private Variant released(List<Side> machines) throws IOException {
        Path tree = Path.of(against).toAbsolutePath();
        if (!list && !Files.exists(tree.resolve("cli/target/jlnetctl.jar"))) {
            System.err.println("Building " + against + ", unless it is cached");
            for (Side side : machines) {
                tree = Variant.build(against, side);
            }
        }
        return new Variant("released", tree, List.of());
    }

    private void measureInGuests(Plan plan, Side here) throws IOException {
        int count = Objects.requireNonNullElse(slices, Estimate.FEWEST);
        int length = Objects.requireNonNullElse(millis, 1000);
        try {
            here.run(GUEST + "prepare; " + GUEST + "up 1 & " + GUEST + "up 2; wait $!");
            try (Side client = guest(here, 1);
                    Side server = guest(here, 2)) {
                List<Row> rows = chosen(new RdmaRows(new Link(client, server, "o2ib"), true, "eth1").rows());
                // First, since the kernel rival keeps the second rail.
                if (rows.get(0).name.equals(RdmaRows.RAILS)) {
                    client.run(
                            "for rail in eth0 eth1; do tc qdisc add dev $rail root tbf rate 40mbit burst 64k limit 8m; done");
                    plan.measure(rows.subList(0, 1), count, length);
                    client.run("for rail in eth0 eth1; do tc qdisc del dev $rail root; done");
                    rows = rows.subList(1, rows.size());
                }
                plan.measure(rows, count, length);
            }
        } finally {
            here.run(GUEST + "clean");
        }
    }

    /** A guest's commands have no input, so its shell is reached over the bed's own closed network. */
    private static Side guest(Side here, int number) throws IOException {
        here.run(GUEST + "exec " + number + " 'busybox nc -l -p 7000 -e /bin/bash &>/dev/null & until "
                + Launch.listens("7000") + "; do sleep 0.1; done'");
        return new Side(
                List.of(GUEST.strip(), "host", "busybox", "nc", "10.77.1." + number, "7000"), "10.77.0." + number);
    }

    private void report(Report report) throws IOException {
        System.out.write(report.markdown().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        if (chart != null) {
            Files.writeString(chart, report.svg());
        }
    }
}

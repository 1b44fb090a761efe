package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.test.guest.Eventually;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command, on nodes in such states that each key shows, and compares the keys that they print. */
class OutputTest {
    /** These print nothing, and need a process of their own; the demo has a test below. */
    private static final List<String> ELSEWHERE = List.of("serve", "lnet unconfigure", "network down", "demo");

    private static final String PEER = "127.77.9.2@o2ib";
    private static final String ABSENT = "127.77.9.4@o2ib";

    private final List<String> commands = GrammarTest.commands();
    private final Map<String, Set<String>> keys = new HashMap<>();

    @TempDir
    Path folder;

    private Path socket;

    @Test
    void isAsRecorded() throws IOException {
        try (Site site = new Site(folder)) {
            socket = site.start(site.fabric.host(Site.address(PEER)));
            run("net add --nid " + PEER, "net add --nid 127.77.9.2@tcp45", "net add --nid 127.77.9.2@o2ib1");
            run("set routing 1", "selftest serve", "routing show");

            socket = site.start(site.fabric.host(Site.address("127.77.9.1")));
            run("lnet configure", "net add --nid 127.77.9.1@o2ib --fallback tcp", "net add --nid 127.77.9.1@tcp45");
            traffic();
            tables();
            showAll();
            files();
            removals();

            FakeHost troubled = site.fabric.unprivilegedHost(Site.address("127.77.9.5"));
            socket = site.start(troubled.withAddressWithoutDevice(Site.address("127.77.9.6")));
            troubles(troubled);
        }
        nodeList();
        errorBlocks();
        assertThat(commands).filteredOn(command -> !ELSEWHERE.contains(command)).isSubsetOf(keys.keySet());
        Baseline.STORED.check("output.txt", lines());
    }

    private void nodeList() throws IOException {
        System.setProperty("jlnet.nodes", folder.toString());
        try (Node node = new NodeBuilder()
                .net(NetConfig.of(Nid.parse("127.77.9.8:0@tcp")))
                .start()) {
            assertThat(note("node list").out()).contains(node.nids().get(0).toString());
        } finally {
            System.clearProperty("jlnet.nodes");
        }
    }

    private void traffic() throws IOException {
        run("discover " + PEER, "ping " + PEER, "ping 127.77.9.2@tcp45 --source 127.77.9.1@tcp45 --count 2");
        note("ping " + ABSENT + " --count 1");
        run("which_nid " + PEER, "list_nids", "top --count 1 --interval 0.1");
        run("selftest --to " + PEER + " --size 64 --seconds 0.01 --warm-up 0");
        run("selftest --to " + PEER + " --size 64 --seconds 0.01 --warm-up 0 --sweep");
        run("doctor --peer " + PEER);
        note("doctor --peer 127.77.9.2@o2ib9");
        note("doctor --from " + SnapshotTest.STORED);
        note("doctor --from ../../cli/src/test/resources/io/jlnet/cli/internal/doctor/setup/2.17-differs.json");
        note("doctor --from ../../cli/src/test/resources/io/jlnet/cli/internal/doctor/state/2.17-healthy-client.json");
        ask("doctor facts", Map.of());
        ask("doctor loopback", Map.of("if", "fake0"));
        String number = ask("selftest start", Map.of("to", PEER, "test", "ping", "warm-up", "600"))
                .get("run")
                .toString();
        ask("selftest poll", Map.of("run", number));
        ask("selftest stop", Map.of("run", number));
        Eventually.holds(() -> assertThat(call("selftest poll", Map.of("run", number, "wait", "5")))
                .doesNotContainKey("progress"));
    }

    private void tables() {
        run("set alive_router_check_interval 1");
        run("route add --net o2ib1 --gateway " + PEER, "route add --net o2ib2 --gateway " + PEER + " --hop 1");
        run("peer add --nid 127.77.9.3@o2ib1", "peer add --nid " + ABSENT, "peer set --nid " + ABSENT + " --health 0");
        note("ping " + ABSENT);
        run("udsp add --src o2ib --priority 0", "udsp add --dst o2ib1 --rte " + PEER);
        run("fault drop add -s *@tcp9 -d * -r 2", "fault delay add -s *@tcp9 -d * -r 2 -l 1");
        run("fault drop add -s *@tcp9 -d * -x -e random -o *@tcp9", "fault drop add -s *@tcp9 -d * -n -i 2");
        run("fault delay add -s *@tcp9 -d * -r 2 -l 1 -o *@tcp9");
        run("net set --all --conns-per-peer 2", "set tiny_buffers 600", "set failover_ms 900");
        await("route show -v 1", "\"up\"", "down_reason");
        await("peer show -v 1", "gateway\":", "last_error", "trouble");
    }

    private void showAll() {
        for (String command : List.of("net show", "peer show", "route show", "conn_list", "peer_list")) {
            IntStream.rangeClosed(0, 4).forEach(level -> run(command + " -v " + level));
        }
        run("peer list", "route_list", "udsp show", "global show", "stats show", "debug peer --nid *");
        run("fault drop show", "fault delay show", "net_drop_list", "net_delay_list");
    }

    private void files() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), ExportTest.EVERY_SECTION);
        run("export", "convert " + file);
        Files.writeString(file, "defaults: {tcp: {tos: 8}}");
        run("convert " + file);
        Files.writeString(file, "udsp: {src: tcp, priority: 1}\nglobal: {retry_count: 4}");
        run("import " + file, "import --del " + file);
        Files.writeString(file, "net:\npeer: {primary nid: 127.77.9.7@o2ib}\nglobal: {retry_count: 4}");
        run("apply --dry-run " + file);
    }

    private void removals() {
        run("network up", "add_route " + ABSENT + " --net o2ib8", "del_route " + ABSENT, "disconnect --net tcp45");
        run("fault drop reset", "fault delay reset", "fault drop del --all", "fault delay del --all", "stats reset");
        run("udsp del --all", "route del --net o2ib2", "peer del --prim_nid " + ABSENT, "net del --net tcp45");
    }

    private void troubles(FakeHost host) {
        run("net add --nid 127.77.9.5@o2ib", "peer add --nid " + ABSENT, "peer set --all --health 0");
        run("debug recovery --local --peer");
        Printed warned = note("net add --nid 127.77.9.6@o2ib3 --fallback tcp");
        add("a warning", Printed.keysOf(warned.err()));
        add("an error", Printed.keysOf(note("ping " + ABSENT).err()));
        host.portDown();
        run("net show");
        await("net show -v 1", "down_reason");
    }

    /** The two headings of each command's error block. No node can be at a path that long. */
    private void errorBlocks() {
        for (String command : commands) {
            String flaw = List.of("serve", "demo", "doctor", "import", "convert", "node list")
                            .contains(command)
                    ? " --no-such-option"
                    : "";
            Printed.keysOf(Printed.by(folder.resolve("x".repeat(200)), command + flaw)
                            .err())
                    .stream()
                    .filter(key -> key.contains(".errno"))
                    .forEach(key -> add(command + " (failing)", Set.of(key)));
        }
    }

    /** Its rows are those of {@code conn_list}, which depend on this host's devices. */
    @Test
    @Tag("slow")
    void theDemosIsAsRecorded() throws IOException {
        socket = folder.resolve("none");
        run("demo");
        keys.get("demo").removeIf(key -> key.startsWith(".demo.conn_list[]") && !key.contains(".peer "));
        Baseline.STORED.check("output-demo.txt", lines());
    }

    private void run(String... lines) {
        for (String line : lines) {
            Printed printed = note(line);
            assertThat(printed.status()).as("%s: %s", line, printed.err()).isZero();
        }
    }

    private void await(String line, String... words) {
        Eventually.holds(() -> assertThat(note(line).out()).contains(words));
    }

    private Printed note(String line) {
        String command = commands.stream()
                .filter(each -> (line + " ").startsWith(each + " "))
                .max(Comparator.comparing(String::length))
                .orElseThrow();
        String variant = line.matches(".* -v [1-4]")
                ? line.substring(line.length() - 5)
                : line.startsWith("doctor --peer") ? " --peer" : "";
        Printed printed = Printed.by(socket, line);
        add(command + variant, Printed.keysOf(printed.out()));
        return printed;
    }

    /** For what only the control socket has. */
    private Map<String, Object> ask(String command, Map<String, String> arguments) {
        Map<String, Object> result = call(command, arguments);
        add(command + " (on the socket)", Printed.keysOf(JsonWriter.write(result)));
        return result;
    }

    private Map<String, Object> call(String command, Map<String, String> arguments) {
        try {
            return ControlClient.call(socket, new Request(command, arguments), Duration.ofSeconds(60))
                    .result();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(String label, Set<String> found) {
        keys.computeIfAbsent(label, first -> new TreeSet<>()).addAll(found);
    }

    /** A key is listed for the lowest level that has it. */
    private List<String> lines() {
        List<String> lines = new ArrayList<>();
        Set<String> listed = new HashSet<>();
        new TreeMap<>(keys)
                .forEach((label, found) -> found.stream()
                        .filter(key -> listed.add(label.replaceFirst(" -v .", "") + key))
                        .forEach(key -> lines.add(label + ": " + key)));
        return lines;
    }
}

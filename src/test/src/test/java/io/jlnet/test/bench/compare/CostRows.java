package io.jlnet.test.bench.compare;

import static io.jlnet.test.bench.compare.Link.SMALL;

import io.jlnet.test.bench.compare.Row.Rival;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What jlnet costs on this machine with no network in the way: CPU, start-up time and memory. */
record CostRows(Link here) {
    private static final int PEERS = 1000;
    private static final int IDLE_SECONDS = 5;

    List<Row> rows() {
        return List.of(smallMessages(), nullVerbs(), manyPeers(), startUp(), idleNode());
    }

    private Row smallMessages() {
        Figure rate = new Figure("", "per s", true, slice -> slice.get("ops") / slice.get("cpu"));
        Row row = new Row("cost-small", "Software cost of o2ib, 64 B messages on one core", SMALL, rate);
        row.target(
                row.add("jlnet", "jlnet", here.load("cost.NullVerbsLoad", SMALL, 32, "-", "peerCredits=32")),
                2e6,
                null);
        row.againstRelease = 2;
        return row;
    }

    private Row nullVerbs() {
        Figure allocated = Figure.cost("allocated for a message", "B", "bytes_per_message");
        Row row = new Row("cost-o2ib", "Software cost of o2ib", 0, allocated);
        row.isOneShot = true;
        String program = "cost.SoftwareCost";
        Rival ours = row.add(
                "jlnet",
                "jlnet",
                (work, millis) -> Side.figures(here.client()
                        .run(Variant.of().java(program, here.client()) + " io.jlnet.test.bench." + program + " 2")));
        // The measuring itself allocates a little, once.
        row.target(ours, 0.01, null);
        row.target(
                Figure.cost("for a message with 8 peer credits", "native calls", "native_calls_per_message"),
                ours,
                0.25,
                null);
        row.target(Figure.cost("12.4 GB/s in 1 MiB transfers", "% of a core", "bulk_core_percent"), ours, 10, null);
        row.target(Figure.cost("pinned by an idle connection", "KiB", "idle_connection_pinned_kib"), ours, 256, null);
        return row;
    }

    private Row manyPeers() {
        Row row = new Row("cost-peers", "A node's time for one tcp message", SMALL, Figure.cost("", "µs", "work_us"));
        Program program = here.load("load.PeerScaling", SMALL, PEERS, "-");
        Rival active = row.add("jlnet", "jlnet, 1,000 peers in turn", program, "active");
        Rival one = row.add("one", "jlnet, 1 peer", program, "one");
        Rival bare = row.add("bare", "bare echo, 1,000 in turn", program, "bare-many");
        row.target(active, 1.2, bare);
        row.target(active, Double.NaN, one);
        row.target(row.add("idle", "jlnet, 1,000 peers, one sending", program, "idle"), 1.2, one);
        row.target(bare, Double.NaN, row.add("bare-one", "bare echo, 1 peer", program, "bare-one"));
        return row;
    }

    private Row startUp() {
        Row row = new Row("cost-start", "Start-up", 0, Figure.cost("", "ms", "millis"));
        String bin = Side.quote(Path.of(System.getProperty("java.home"), "bin"));
        Rival show = row.add("jlnet", "jlnetctl net show", new Program() {
            @Override
            public void start() throws IOException {
                here.client()
                        .run(node()
                                + "\necho 'class Empty { public static void main(String[] args) {} }' >$work/Empty.java; "
                                + bin + "/javac $work/Empty.java");
            }

            @Override
            public Map<String, Double> slice(String work, int millis) throws IOException {
                return timed("./jlnetctl net show --socket $work/node.sock");
            }

            @Override
            public void stop() throws IOException {
                here.client().run("./jlnetctl lnet unconfigure --socket $work/node.sock");
            }
        });
        row.target(show, 5, row.add("empty", "an empty JVM", (work, millis) -> timed(bin + "/java -cp $work Empty")));
        return row;
    }

    private Map<String, Double> timed(String command) throws IOException {
        long start = System.nanoTime();
        here.client().run(command);
        return Map.of("millis", (System.nanoTime() - start) / 1e6);
    }

    private static String node() {
        return "export JLNET_SOCKET=$work/node.sock; ./jlnetctl lnet configure --accept-port 9879; ./jlnetctl net add --nid 127.77.255.3@tcp";
    }

    private Row idleNode() {
        Row row = new Row("cost-idle", "An idle stand-alone node", 0, Figure.cost("resident", "MiB", "resident"));
        row.isOneShot = true;
        Rival ours = row.add("jlnet", "jlnet", (work, millis) -> {
            String output = here.client()
                    .run("trap './jlnetctl lnet unconfigure' EXIT; " + node() + "; idle=" + IDLE_SECONDS + "\n" + """
                    node=/proc/$(ss -Hltnp sport = 9879 | grep -oP 'pid=\\K[0-9]+')
                    used() { cat $node/task/*/schedstat | awk '{sum += $1} END {printf "%.0f", sum}'; }
                    sleep 2; before=$(used); sleep $idle; echo idle_ns $(($(used) - before)); grep VmRSS $node/status
                    """);
            return Map.of(
                    "resident", Side.number(output, "VmRSS:\\s*([0-9]+)") / 1024,
                    "idle", Side.number(output, "idle_ns ([0-9]+)") * 100 / 1e9 / IDLE_SECONDS);
        });
        row.target(ours, 100, null);
        row.target(Figure.cost("CPU", "% of a core", "idle"), ours, 1, null);
        return row;
    }
}

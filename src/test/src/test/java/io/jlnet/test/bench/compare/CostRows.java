package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import io.jlnet.test.bench.load.PeerScaling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** What jlnet costs on this machine with no network in the way: CPU, start-up time and memory. */
final class CostRows {
    private static final int PEERS = 1000;
    private static final int STARTS = 20;
    private static final int IDLE_SECONDS = 5;

    private final Plan plan;
    private final Side here = new Side(Side.LOCAL_SHELL, "this host");

    CostRows(Plan plan) {
        this.plan = plan;
    }

    void measure() throws IOException, InterruptedException {
        nullVerbs();
        manyPeers();
        standAloneNode();
        plan.measure("cost");
    }

    void measurePeers() throws IOException, InterruptedException {
        manyPeers();
        plan.measure("peers");
    }

    private void nullVerbs() throws IOException, InterruptedException {
        here.run("make -s -C src/test/null-verbs");
        String work = "Software cost of o2ib";
        Map<String, Series> figures = new LinkedHashMap<>();
        figures.put("small_messages_per_s", plan.series(work, "64 B messages, one core", "per s"));
        figures.put("bytes_per_message", plan.series(work, "allocated for each", "B"));
        figures.put("native_calls_per_message", plan.series(work, "native calls for each, 8 peer credits", "calls"));
        figures.put("bulk_core_percent", plan.series(work, "12.4 GB/s in 1 MiB transfers", "% of a core"));
        figures.put("idle_connection_pinned_kib", plan.series(work, "pinned by an idle connection", "KiB"));
        plan.trial(() -> {
            String output = here.run("LD_LIBRARY_PATH=src/test/target/null-verbs "
                    + Side.java("", "io.jlnet.test.bench.cost.SoftwareCost") + plan.seconds);
            for (Map.Entry<String, Series> figure : figures.entrySet()) {
                figure.getValue().take(output, figure.getKey());
            }
        });
        plan.atLeast(figures.get("small_messages_per_s"), 2e6);
        // The measuring itself allocates a little, once.
        plan.atMost(figures.get("bytes_per_message"), 0.01);
        plan.atMost(figures.get("native_calls_per_message"), 0.25);
        plan.atMost(figures.get("bulk_core_percent"), 10);
        plan.atMost(figures.get("idle_connection_pinned_kib"), 256);
    }

    private void manyPeers() {
        String work = "A node's time for one tcp message";
        Series one = plan.series(work, "1 peer", "µs");
        Series idle = plan.series(work, "1,000 peers, one sending", "µs");
        Series active = plan.series(work, "1,000 peers, sending in turn", "µs");
        Series bareOne = plan.series(work, "bare echo, 1 peer", "µs");
        Series bareMany = plan.series(work, "bare echo, 1,000 in turn", "µs");
        plan.trial(() -> {
            String output = here.run(Side.java("-XX:+UseParallelGC", PeerScaling.class.getName()) + "19880 " + PEERS
                    + " " + plan.seconds);
            one.take(output, "one_us");
            idle.take(output, "many_idle_us");
            active.take(output, "many_active_us");
            bareOne.take(output, "bare_one_us");
            bareMany.take(output, "bare_many_us");
        });
        plan.atMost(idle, 1.2, one);
        plan.atMost(active, 1.2, one);
    }

    private void standAloneNode() {
        Series show = plan.series("Start-up", "jlnetctl net show", "ms");
        Series empty = plan.series("Start-up", "an empty JVM", "ms");
        Series resident = plan.series("An idle stand-alone node", "resident", "MiB");
        Series cpu = plan.series("An idle stand-alone node", "CPU", "% of a core");
        String script = """
                folder=$(mktemp -d); export JLNET_SOCKET=$folder/node.sock
                trap './jlnetctl lnet unconfigure; rm -r $folder' EXIT
                echo 'class Empty { public static void main(String[] args) {} }' >$folder/Empty.java
                $bin/javac $folder/Empty.java
                ./jlnetctl lnet configure --accept-port 19879; ./jlnetctl net add --nid 127.77.255.3@tcp
                timed() { start=$(date +%s%N); for i in $(seq $starts); do "$@" >/dev/null; done; echo $((($(date +%s%N) - start) / starts)); }
                echo show_ns $(timed ./jlnetctl net show); echo empty_ns $(timed $bin/java -cp $folder Empty)
                node=/proc/$(ss -Hltnp sport = 19879 | grep -oP 'pid=\\K[0-9]+')
                used() { cat $node/task/*/schedstat | awk '{sum += $1} END {printf "%.0f", sum}'; }
                sleep 2; before=$(used); sleep $idle; echo idle_ns $(($(used) - before)); grep VmRSS $node/status
                """;
        String settings = "bin=" + Side.quote(Path.of(System.getProperty("java.home"), "bin")) + " starts=" + STARTS
                + " idle=" + IDLE_SECONDS + "\n";
        plan.trial(() -> {
            String output = here.run(settings + script);
            show.take(output, "show_ns ([0-9]+)", 1e-6);
            empty.take(output, "empty_ns ([0-9]+)", 1e-6);
            cpu.take(output, "idle_ns ([0-9]+)", 100 / 1e9 / IDLE_SECONDS);
            resident.take(output, "VmRSS:\\s*([0-9]+)", 1 / 1024.0);
        });
        plan.atMost(show, 5, empty);
        plan.atMost(resident, 100);
        plan.atMost(cpu, 1);
    }
}

package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Nid;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExportTest {
    /** Files like this one are on people's disks: it must always import, and mean the same. */
    @Test
    void theStoredExportStillHolds() {
        String stored = Machine.resource("export.yaml");
        try (Machine machine = new Machine()) {
            assertThat(machine.run("import", stored)).isEqualTo(Reply.DONE);
            assertThat(machine.print("export")).isEqualTo(stored);
            assertThat(machine.print("export --backup"))
                    .isEqualTo(stored.replaceAll("- nid: 198.51.100.40@\\w+\n +", "- "));
        }
    }

    @Test
    void theWishForRdmaOutlastsAFallback() {
        String stored = Machine.resource("export.yaml");
        try (Machine machine = new Machine()) {
            machine.rdma = false;
            assertThat(machine.run("import", stored).warnings())
                    .hasSize(2)
                    .anyMatch(line -> line.startsWith("198.51.100.40@tcp ") && line.contains("o2ib"));
            assertThat(machine.nids()).containsExactly("198.51.100.40@tcp", "2001:db8::5@tcp");
            assertThat(machine.print("export"))
                    .isEqualTo(stored.replaceAll("route:\n( .*\n)+", "")
                            .replace("buffers:", "    whole_node: 1\nbuffers:"));
            assertThat(machine.print("apply", stored)).isEmpty();

            machine.run("apply", "net: {net type: tcp, interfaces: ib0, credits: 128}\npeer:\nudsp:");
            assertThat(machine.print("net show")).doesNotContain("rdma_unavailable");
            assertThat(machine.print("export")).doesNotContain("o2ib");
        }
    }

    @Test
    void netAddTakesTheSettingsForACardAsAFileDoes() {
        try (Machine first = new Machine();
                Machine second = new Machine()) {
            first.run("net add --net o2ib --if ib0 --huge-pages false --numa-local 0 --whole-writes true");
            String text = first.print("export");
            assertThat(text).contains("huge_pages: 0", "numa_local: 0").doesNotContain("whole_writes");
            second.run("import", text);
            assertThat(second.print("export")).isEqualTo(text);
        }
    }

    @Test
    void ioThreadsOnRdmaCountOnlyForTheFallback() {
        try (Machine machine = new Machine()) {
            assertThat(machine.run("net add --net o2ib --if ib0 --io-threads 2").warnings())
                    .containsExactly("--io-threads has no effect on o2ib without --fallback tcp");
            assertThat(machine.run("net add --net o2ib1 --if ib1 --io-threads 3 --fallback tcp")
                            .warnings())
                    .isEmpty();
            assertThat(machine.print("export")).containsSubsequence("io_threads: 3", "io_threads: 3");
        }
    }

    @Test
    void aFileIsWarnedOfIoThreadsThatDoNothing() {
        String file = """
                net:
                    - net type: o2ib
                      local NI(s):
                        - interfaces:
                              0: ib0
                          fallback: %s
                          lnd tunables:
                              io_threads: 2
                """;
        try (Machine machine = new Machine()) {
            assertThat(machine.convert(file.formatted("none"))).contains("io_threads has no effect on o2ib without");
            assertThat(machine.convert(file.formatted("tcp"))).doesNotContain("no effect");
            assertThat(machine.convert("options ko2iblnd io_threads=2\noptions ksocklnd io_threads=2\n"))
                    .contains("unknown ko2iblnd option 'io_threads'", "unknown ksocklnd option 'io_threads'");
        }
    }

    @Test
    void anyNodeExportsTheSameAfterImportingItsExport() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            try (Machine first = new Machine();
                    Machine second = new Machine()) {
                first.rdma = second.rdma = seed % 3 != 0;
                // Many of these are refused, which is as good a way as any to a state.
                IntStream.range(0, 30).forEach(step -> first.call(command(random)));
                String export = seed % 2 == 0 ? "export" : "export --backup";
                String text = first.print(export);
                second.run("import", text);
                assertThat(second.print(export)).as("seed %d", seed).isEqualTo(text);
                assertThat(first.print("apply", text)).as("seed %d", seed).isEmpty();

                IntStream.range(0, 15).forEach(step -> second.call(command(random)));
                second.run("apply", text);
                assertThat(second.print("apply", text)).as("seed %d", seed).isEmpty();
                assertThat(second.nids()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(first.nids());
                assertThat(second.print(export).lines())
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(text.lines().toList());
            }
        }
    }

    @Test
    void applyingAnExportUndoesWhatWasAddedSince() {
        try (Machine machine = new Machine()) {
            machine.run("net add --net tcp --if eth1");
            String saved = machine.print("export");
            machine.run("import", """
                    route: {net: tcp9, gateway: 192.0.2.1@tcp}
                    peer: {primary nid: 192.0.2.2@tcp}
                    udsp: {src: tcp, priority: 1}
                    routing: {enable: 1, failover_ms: 900}
                    buffers: {large: 300}
                    """);
            String changed = machine.print("export");

            machine.run("apply", saved.substring(saved.indexOf("routing:")));
            assertThat(machine.print("export")).contains("net: tcp9", "192.0.2.2@tcp", "src: tcp", "large: 300");

            machine.run("apply", changed);
            assertThat(machine.convert(saved)).isEqualTo(saved);
            machine.run("apply", saved);
            assertThat(machine.print("export")).isEqualTo(saved);
        }
    }

    @Test
    void aSkipOfSourceRoutingIsExportedAndApplied() {
        Nid skipped = Nid.parse("192.0.2.130@tcp");
        try (Machine first = new Machine();
                Machine second = new Machine()) {
            first.run("net add --net tcp --if eth0");
            first.run("net add --net tcp --if eth1 --skip-mr-route-setup");
            String saved = first.print("export");
            assertThat(saved).containsOnlyOnce("skip_mr_route_setup: 1");

            assertThat(second.run("import", saved)).isEqualTo(Reply.DONE);
            assertThat(second.node.nids())
                    .filteredOn(second.node.rails()::skipsRouteSetup)
                    .containsExactly(skipped);

            assertThat(second.print("apply", saved.replace("skip_mr_route_setup: 1", "")))
                    .contains("skip_mr_route_setup of " + skipped + ": 1 -> 0");
            assertThat(second.node.rails().skipsRouteSetup(skipped)).isFalse();
        }
    }

    @Test
    void theModuleOptionThatSkipsSourceRoutingIsConvertedAndExported() {
        String options = "options lnet networks=tcp(eth1)\noptions ksocklnd skip_mr_route_setup=1\n";
        try (Machine machine = new Machine()) {
            assertThat(machine.convert(options))
                    .contains("skip_mr_route_setup: 1")
                    .doesNotContain("#");
            machine.run("import", options);
            machine.run("net add --net tcp1 --if eth0");
            String saved = machine.print("export");
            assertThat(saved.lines())
                    .filteredOn(line -> line.contains("skip_mr"))
                    .hasSize(2);
            assertThat(machine.print("apply", saved.replace("skip_mr_route_setup: 1", "")))
                    .isEmpty();
        }
    }

    private static String command(Random random) {
        String net = pick(random, "tcp", "tcp1", "o2ib", "o2ib1");
        String peer = "192.0.2." + random.nextInt(20, 26) + "@" + net;
        Setting setting = pick(random, Setting.values());
        return switch (random.nextInt(10)) {
            case 0, 1, 2 ->
                "net add --net " + net
                        + pick(
                                random,
                                " --if eth0",
                                " --if ib0",
                                " --if ib1",
                                " --nid 192.0.2.6@" + net,
                                " --nid 2001:db8::5@" + net)
                        + pick(random, "", " --fallback tcp", " --fallback tcp --sink-protection none")
                        + pick(
                                random,
                                "",
                                " --peer-credits 64 --credits 32",
                                " --conns-per-peer 1 --skip-mr-route-setup",
                                " --tos 8 --peer-timeout 0",
                                " --ack-timeout -1 --retry-count 0");
            case 3 ->
                pick(random, "net del --net " + net, "net set --all --conns-per-peer 3", "peer del --prim_nid " + peer);
            case 4, 5 ->
                "peer add --prim_nid " + peer
                        + pick(random, "", " --non_mr", " --nid 2001:db8::" + random.nextInt(7, 10) + "@tcp");
            case 6, 7 ->
                "route add --net " + pick(random, "tcp1", "tcp7", "o2ib") + " --gateway " + peer
                        + pick(random, "", " --hop 2 --priority 9");
            case 8 ->
                "udsp add"
                        + pick(
                                random,
                                " --src " + net + " --priority 0",
                                " --dst *@" + net + " --priority 3 --idx 0",
                                " --dst " + peer + " --rte 10.0.0.[1-5]@tcp",
                                " --src * --dst " + net);
            default -> "set --name " + setting.key() + " --value " + pick(random, "0", "1", "7");
        };
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

package io.jlnet.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** lctl's commands and the habits of scripts, on a node of an in-process network. */
class LctlTest {
    private record Result(int status, String out, String err) {}

    private final TestNetwork network = new TestNetwork(1);
    private Node node;
    private Node peer;
    private String socket;

    @BeforeEach
    void start(@TempDir Path folder) throws LnetException {
        socket = folder.resolve("node").toString();
        node = network.node("10.0.0.1@tcp").controlSocket(Path.of(socket)).start();
        peer = network.node("10.0.0.2@tcp").start();
    }

    @AfterEach
    void stop() {
        node.close();
        peer.close();
    }

    private Result run(String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = ("--socket " + socket + " " + line).split(" ", -1);
        int status = Dispatcher.run(words, new PrintWriter(out), new PrintWriter(err));
        return new Result(status, out.toString(), err.toString());
    }

    private String ok(String line) {
        Result result = run(line);
        assertThat(result.status()).as("%s: %s", line, result.err()).isZero();
        return result.out();
    }

    private void fails(String line, int status, String... words) {
        Result result = run(line);
        assertThat(result.err()).as(line).contains(words);
        assertThat(result.status()).as(line).isEqualTo(status);
        assertThat(result.out()).as(line).isEmpty();
    }

    @Test
    void withoutANodeTheStackIsDown() {
        node.close();
        fails("net show", 156, "LNet stack down");
        fails("net_drop_list", 156, "LNet stack down");
        for (String line : List.of("network down", "net down", "net unconfigure", "network unconfigure")) {
            assertThat(ok(line)).isEqualTo("LNET ready to unload\n");
        }
    }

    @Test
    void networkUpLeavesARunningNodeAsItIs() {
        for (String line : List.of("network up", "net up", "net configure", "network configure")) {
            assertThat(ok(line)).isEqualTo("LNET configured: New Created\n");
        }
        assertThat(ok("net up -l")).isEqualTo("LNET configured: Overridden existing one\n");
        assertThat(ok("list_nids")).isEqualTo("10.0.0.1@tcp\n");
        assertThat(run("network down").out())
                .as("an application's node refuses")
                .isEmpty();
    }

    @Test
    void listNidsTakesAll() {
        assertThat(ok("list_nids all")).isEqualTo("0@lo\n10.0.0.1@tcp\n");
        fails("list_nids some", 234, "'all'", "'some'");
    }

    @Test
    void aTimeoutOperandGivesLctlsLines() {
        for (String operands : List.of("10.0.0.2@tcp 30", "12345-10.0.0.2@tcp 0", "10.0.0.2 30 12345")) {
            assertThat(ok("ping " + operands)).isEqualTo("12345-0@lo\n10.0.0.2@tcp\n");
        }
        assertThat(ok("ping 12345-10.0.0.2@tcp")).startsWith("ping:\n");
        assertThat(ok("ping 10.0.0.2@tcp 30 --json")).startsWith("{\"ping\":");
        fails("ping 10.0.0.2@tcp 3 --timeout 4", 234, "--timeout");
        fails("ping 10.0.0.2@tcp 3 --source 10.0.0.7@tcp", 254, "cause: no-such-net");
        Result failed = run("ping 10.0.0.99@tcp 0.05");
        assertThat(failed.out()).startsWith("failed to ping 10.0.0.99@tcp: ");
        assertThat(failed.status()).isNotZero();
    }

    @ParameterizedTest
    @CsvSource({
        "U7-10.0.0.2@o2ib, 10.0.0.2@o2ib,",
        "0x3039-2001:db8::2@tcp 3, 2001:db8::2@tcp, 3",
        "12345-oss-1@tcp, oss-1@tcp,",
        "12345-0@lo 10.0.0.[1-9]@tcp, 0@lo 10.0.0.[1-9]@tcp,",
        "10-0-0-2.example@tcp 7, 10-0-0-2.example@tcp, 7",
        "7-oss@tcp, 7-oss@tcp,"
    })
    void aPidIsToldFromAHostName(String typed, String nids, String timeout) {
        Map<String, String> arguments = PingForms.of(new Request("ping", Map.of("nids", typed)))
                .request()
                .arguments();
        assertThat(arguments.get("nids")).isEqualTo(nids);
        assertThat(arguments.get("timeout")).isEqualTo(timeout);
    }

    @Test
    void aFailedPingLeavesNoPeerButTakesNoneAway() {
        ok("peer add --nid 10.0.0.97@tcp");
        ok("route add --net tcp1 --gateway 10.0.0.96@tcp");
        String before = ok("peer list");
        network.partition(Nid.parse("10.0.0.1@tcp"), Nid.parse("10.0.0.2@tcp"));
        for (String command : List.of("ping", "ping --count 2", "discover")) {
            assertThat(run(command + " -t 0.05 10.0.0.[2,96-99]@tcp 10.1.0.1@tcp1 10.2.0.1@tcp2")
                            .status())
                    .isNotZero();
            assertThat(ok("peer list")).as(command).isEqualTo(before);
        }
    }

    @Test
    void routesAreAddedListedAndDeleted() {
        ok("--net tcp1 add_route 10.0.0.8@tcp 2 3");
        ok("--net tcp2 add_route 10.0.0.8@tcp");
        ok("--net tcp3 add_route 10.0.0.8@tcp");
        ok("--net tcp3 add_route 10.0.0.9@tcp");
        assertThat(ok("show_route")).containsPattern("net +tcp1 hops 2 gw +10.0.0.8@tcp (up|down) pri 3\n");
        ok("--net tcp1 del_route 10.0.0.8@tcp");
        assertThat(ok("show_route")).hasLineCount(3).doesNotContain("tcp1");
        fails("--net tcp1 del_route 10.0.0.8@tcp", 143, "cause: no-route", "tcp1");
        ok("del_route 10.0.0.8@tcp");
        ok("del_route 10.0.0.8@tcp");
        assertThat(ok("show_route")).hasLineCount(1).contains("10.0.0.9@tcp");
        fails("add_route 10.0.0.8@tcp", 234, "--net");
        fails("del_route", 234, "GATEWAY");
    }

    @Test
    void disconnectEndsOnlyWhatItNames() throws LnetException {
        node.addNet(NetConfig.of(Nid.parse("10.0.0.1@o2ib")));
        peer.addNet(NetConfig.of(Nid.parse("10.0.0.2@o2ib")));
        ok("ping 10.0.0.2@tcp 10.0.0.2@o2ib");
        fails("disconnect", 234, "NID");
        fails("--net tcp9 disconnect", 254, "cause: no-such-net", "tcp9");
        fails("--net tcp disconnect 10.0.0.2@tcp 10.0.0.3", 254, "no connection");
        ok("--net tcp disconnect 10.0.0.3@tcp");
        assertThat(ok("peer show")).doesNotContain("state: down");
        ok("--net o2ib disconnect");
        assertThat(ok("peer show --nid 10.0.0.2@o2ib")).contains("state: down");
        assertThat(ok("peer show --nid 10.0.0.2@tcp")).contains("state: up");
        fails("--net o2ib disconnect 10.0.0.2@o2ib", 254, "no connection");
        ok("disconnect 10.0.0.2@tcp 10.0.0.2");
        assertThat(ok("peer show")).doesNotContain("state: up");
        ok("ping 10.0.0.2@tcp 10.0.0.2@o2ib");
    }

    @ParameterizedTest
    @CsvSource({"' '", "_"})
    void faultRulesTakeBothSpellings(String between) {
        assertThat(ok("net_drop" + between + "add -s *@tcp1 -d 10.0.0.1@tcp -r 5 -p 4 -m PUT"))
                .isEmpty();
        ok("net_delay" + between + "add -s *@tcp1 -d *@tcp -r 1 -l 3");
        assertThat(ok("net_drop" + between + "list")).isEqualTo("""
                LNet drop rules:
                *@tcp1->10.0.0.1@tcp (1/5 | 0) ptl 0x10, msg 2, 0/0, PUT 0, ACK 0, GET 0, REP 0
                found total 1
                """);
        assertThat(ok("net_delay" + between + "list")).contains("*@tcp1->*@tcp (1/1 | 0, latency 3) ptl 0, msg f, 0/0");
        for (String kind : List.of("net_drop", "net_delay")) {
            ok(kind + between + "reset");
            ok(kind + between + "del -a");
            assertThat(ok(kind + between + "list")).endsWith("rules:\nfound total 0\n");
        }
    }

    @Test
    void aDropRuleTakesLctlsOptionsAndActs() {
        ok("net_drop_add -s *@tcp9 -d *@tcp9 -i 5 -n");
        ok("net_drop_add -s *@tcp9 -d *@tcp8 -r 1 -x -o 10.0.0.1@tcp");
        ok("net_drop_add -s 10.0.0.1@tcp -d 10.0.0.2@tcp -m GET -r 1 -e local_error");
        assertThat(run("ping 10.0.0.2@tcp 30").out()).startsWith("failed to ping");
        assertThat(ok("net_drop_list")).containsPattern("->10.0.0.2@tcp .* GET [1-9].*\nfound total 3\n");
        ok("net_drop_del -s 10.0.0.1@tcp -d 10.0.0.2@tcp");
        ok("ping 10.0.0.2@tcp 30");
    }

    @Test
    void thePromptTellsUpFromANet() {
        StringWriter out = new StringWriter();
        String script = "network up\nnetwork tcp1\nadd_route 10.0.0.8\nshow_route\ndel_route 10.0.0.8\nshow_route\n";
        int status = new Prompt(List.of("--socket", socket), new PrintWriter(out), new PrintWriter(out))
                .run(new StringReader(script), false);
        assertThat(out.toString()).matches("LNET configured: New Created\nnet +tcp1 .*\n");
        assertThat(status).isZero();
    }

    @Test
    void anAbsentNetHasLnetctlsStatus() {
        fails("net show --net tcp1", 234, "Network is down", "cause: no-such-net");
    }

    @Test
    void aPastedDashIsNamed() {
        fails("net add --net tcp --if eth0 \u2013credits 512", 234, "add:", "'--'", " --credits");
        fails("ping \u2014timeout=3 10.0.0.2@tcp", 234, "type --timeout");
        fails("net show \uFFFD\uFFFD\uFFFDv", 234, "'-'", " -v");
        fails("net add --peer\u2011credits 4", 234, "'-'", " --peer-credits");
        assertThat(PastedDashes.find(List.of("import", "a\u2013b", "\u2013old.conf")))
                .isNull();
    }

    @Test
    void theLongestRecoveryWaitIsShownAndExported() {
        assertThat(ok("global show")).contains("max_recovery_ping_interval: 900\n");
        assertThat(run("set max_recovery_ping_interval 4")).isEqualTo(new Result(0, "", ""));
        assertThat(ok("global show")).contains("max_recovery_ping_interval: 4\n");
        assertThat(ok("export")).containsSubsequence("global:", "max_recovery_ping_interval: 4\n");
        fails("set max_recovery_ping_interval 0", 234, "1 to");
    }
}

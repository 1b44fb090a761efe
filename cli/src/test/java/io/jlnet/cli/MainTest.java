package io.jlnet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands in this JVM. The system tests cover the jar, and all that needs interfaces or privilege. */
class MainTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path folder;

    private Result run(String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = ("--socket " + folder.resolve("s") + " " + line).split(" ", 0);
        int status = Main.run(args, new PrintWriter(out), new PrintWriter(err));
        return new Result(status, out.toString(), err.toString());
    }

    @AfterEach
    void endNode() {
        assertThat(run("lnet unconfigure")).isEqualTo(new Result(0, "", ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "lnet",
                "lnet configure",
                "lnet unconfigure",
                "serve",
                "net",
                "net add",
                "net del",
                "net show",
                "ping",
                "discover",
                "peer",
                "peer show",
                "list_nids",
                "peer_list",
                "conn_list",
                "demo"
            })
    void everyCommandHasHelp(String command) {
        Result result = run((command + " --help").strip());
        assertThat(result.status).isZero();
        assertThat(result.out)
                .startsWith(("Usage: jlnetctl " + command).strip())
                .contains("--json");
        assertThat(result.err).isEmpty();
    }

    @Test
    void aLinkLocalPeerIsRefusedWithAFixThatFits() {
        assertThat(run("ping fe80::1@tcp").err).contains("cause: no-route", "link-local", "unique local");
    }

    @Test
    void printsItsVersion() {
        assertThat(run("--version").out).matches("jlnetctl \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "frob | jlnetctl | frob",
                "net | jlnetctl | add, del, show",
                "net add --frob | add | --frob",
                "net add --if | add | --if",
                "apply f --dry-run=false | manage | without",
                "ping | manage | NID",
                "ping 127.0.0.300@o2ib | manage | above 255",
                "ping 127.*.*.* | manage | more than 1024",
                "ping 127.0.0.1 --timeout 0 | manage | 0.001 to 3600",
                "ping 127.0.0.1 --timeout 1e3 | manage | 0.001 to 3600",
                "--net tcp ping 127.0.0.1 | manage | takes no --net",
                "--net tcp conn_list --net o2ib | show | twice",
                "serve --accept some | configure | secure, all or none",
                "serve --accept-port 70000 | configure | 1 to 65535",
                "serve --service-port x | configure | whole number",
                "serve --allow 1.2.*@tcp | configure | four parts",
                "demo --soft-roce | manage | ./jlnetctl demo --soft-roce"
            })
    void aUsageErrorIsAnErrorBlock(String line, String heading, String cause) {
        Result result = run(line);
        assertThat(result.status).isEqualTo(234);
        assertThat(result.out).isEmpty();
        assertThat(result.err)
                .startsWith(heading + ":\n    - ")
                .contains(cause, "errno: -22", "cause: bad-argument")
                .hasLineCount(5);
    }

    @Test
    void showingNeverStartsANode() {
        Result result = run("net show --js");
        assertThat(result.status).isEqualTo(156);
        assertThat(result.err)
                .startsWith("{\"show\":[{\"net\":{\"errno\":-100,")
                .contains("\"cause\":\"no-node\",\"fix\":\"start a node")
                .endsWith("\"}}]}\n");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void startsABackgroundNodeFromThisClassPath() {
        assertThat(run("lnet configure --accept none")).isEqualTo(new Result(0, "", ""));
        assertThat(run("net add --nid 127.77.2.1@tcp43 --retry-count 2").err)
                .contains("127.77.2.1@tcp43", "dial-only", "--retry-count");
        assertThat(run("list_nids").out).isEqualTo("127.77.2.1@tcp43\n");
        assertThat(run("lnet configure").status).isZero();
        assertThat(run("lnet configure --accept all").err).contains("--accept none");

        Map.of(
                        "net add --net tcp", "needs an interface",
                        "net add --if lo", "--net is missing",
                        "net add --net foo --if lo", "unknown net",
                        "net add --net tcp1 --nid 127.0.0.1@tcp", "net tcp1",
                        "net add --net tcp --if lo --peer-credits 256", "1 to 255",
                        "net add --net o2ib --if lo --sink-protection x", "auto, window, registration, none",
                        "net del --net lo", "cause: bad-argument",
                        "net del --net tcp9", "cause: no-such-net",
                        "net del --net tcp43 --if eth9", "'eth9'",
                        "ping 127.77.2.2@tcp43 --source 127.77.2.3@tcp43", "cause: no-such-net")
                .forEach((line, cause) -> assertThat(run(line).err).contains(cause));
        assertThat(run("ping 127.77.2.2@tcp43 --accept-port 9").err).contains("cause: bad-argument", "--accept-port");
        assertThat(run("list_nids --json").out).isEqualTo("{\"list_nids\":[\"127.77.2.1@tcp43\"]}\n");
    }
}

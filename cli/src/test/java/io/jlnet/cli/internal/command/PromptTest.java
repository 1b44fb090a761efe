package io.jlnet.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PromptTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private Node node;
    private String socket;

    @BeforeEach
    void start(@TempDir Path folder) throws LnetException {
        socket = folder.resolve("node").toString();
        node = new TestNetwork(1)
                .node("10.0.0.1@tcp")
                .controlSocket(Path.of(socket))
                .start();
    }

    @AfterEach
    void stop() {
        node.close();
    }

    private int run(String input, boolean typed) {
        return new Prompt(List.of("--socket", socket), new PrintWriter(out), new PrintWriter(err))
                .run(new StringReader(input), typed);
    }

    @Test
    void aScriptEndsAtItsFirstFailureWithThatStatus() {
        assertThat(run("# lctl\r\n\nnet tcp\nconn_list # none\nnetwork o2ib\nconn_list\nlist_nids\n", false))
                .isEqualTo(254);
        assertThat(out).hasToString("<no connections>\n");
        assertThat(err.toString()).contains("cause: no-such-net", "o2ib");
    }

    @Test
    void aPersonGoesOnAfterAMistake() {
        assertThat(run("network nonsense\nping 'open\nlist_nids\nquit\nlist_nids\n", true))
                .isZero();
        assertThat(out).hasToString("jlnetctl > jlnetctl > jlnetctl > 10.0.0.1@tcp\njlnetctl > ");
        assertThat(err.toString()).contains("nonsense", "quote");
    }

    @Test
    void takesLnetctlsSpellings() {
        assertThat(run("""
                route show
                route add --net o2ib5 --gateway "10.0.0.8@tcp 10.0.0.9@tcp" --hop-count 2 --priority 3
                set retry_count 3
                fault drop add -s *@tcp -d 10.0.0.1@tcp -r 2 -p 1 -p 3 -m get -m PUT
                route_list
                fault drop show
                help set
                route help
                fault drop del -a""", false)).as(err.toString()).isZero();
        assertThat(out.toString())
                .containsPattern("^net {14}o2ib5 hops 2 gw {21}10.0.0.8@tcp (up|down) pri 3\n")
                .contains(
                        "fa_src: \"*@tcp\"",
                        "fa_ptl_mask: 10\n",
                        "fa_msg_mask: 6\n",
                        "failover_ms",
                        "Usage: jlnetctl route");
    }

    @Test
    void aCommandCannotReadTheCommandsAfterIt() {
        InputStream real = System.in;
        System.setIn(new ByteArrayInputStream("import\nlist_nids\n".getBytes(StandardCharsets.UTF_8)));
        try {
            Prompt.onStandardInput(new String[] {"--socket", socket}, new PrintWriter(out), new PrintWriter(err));
        } finally {
            System.setIn(real);
        }
        assertThat(err.toString()).contains("cause: bad-argument", "standard input");
    }

    @Test
    void aLineHasALimit() {
        assertThat(run("x".repeat(100_000), false)).isEqualTo(234);
        assertThat(err.toString()).contains("65536").hasSizeLessThan(500);
    }

    @Test
    void onlyALineWithoutACommandAsksForIt() {
        assertThat(Prompt.isAskedFor(new String[] {"--socket", "ping", "--json"}))
                .isTrue();
        assertThat(Prompt.isAskedFor(new String[] {"--json", "ping"})).isFalse();
        assertThat(Prompt.isAskedFor(new String[] {"--socket"})).isFalse();
    }
}

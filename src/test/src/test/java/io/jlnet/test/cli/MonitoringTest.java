package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code top} and {@code serve --metrics}, as processes. */
@Tag("slow")
class MonitoringTest {
    private static final String ENTER = "\u001b[?1049h";
    private static final String LEAVE = "\u001b[?1049l";
    private static final String AWAIT = """
            await() { for try in $(seq 400); do "$@" && return; sleep 0.05; done; false; }
            """;

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void topFitsItsOutputAndEndsCleanly() throws Exception {
        host.sh("jlnetctl top").failed("no-node", "/run/jlnet/");
        host.sh("""
                jlnetctl net add --net tcp --if a0
                for last in $(seq 10 29); do echo "peer add --prim_nid 10.9.0.$last@tcp"; done | jlnetctl
                """).ok();
        assertThat(host.sh("jlnetctl top --interval 0.1 --count 2 --json").ok())
                .hasLineCount(2)
                .contains("{\"nid\":\"10.9.0.29@tcp\",\"transport\":\"tcp\",\"degraded\":false,");
        assertThat(host.sh("set -o pipefail; jlnetctl top --interval 0.1 | head -n 26")
                        .ok())
                .contains("peers: 20", "10.9.0.29@tcp")
                .doesNotContain("\u001b");

        String typed = host.sh(AWAIT + """
                set -m
                { await grep -qs PEER /run/screen; printf '\\003'; await grep -q 1049l /run/screen; } |
                  TERM=xterm script -qfec 'stty rows 10 cols 50; exec jlnetctl top --interval 0.1' /run/screen ||
                  echo "status $?"
                """).ok();
        assertThat(typed).startsWith(ENTER).contains("shown: 4").endsWith(LEAVE + "status 130\n");
        assertThat(typed.split("\u001b\\[[?0-9]*[A-Za-z]|\r\n", 0)).allMatch(line -> line.length() < 50);

        host.sh(AWAIT + """
                jlnetctl top --interval 0.1 >/run/frames & top=$!
                await test -s /run/frames; jlnetctl lnet unconfigure; wait $top
                """).failed("no-node", "/run/jlnet/");
    }

    @Test
    void metricsAreServedForAsLongAsTheNodeLives() throws Exception {
        host.sh("jlnetctl serve --metrics 10.9.0.2:9988").failed("no-address", "10.9.0.2:9988");
        host.sh("nobody jlnetctl serve --metrics 80").failed("not-allowed", "80");
        assertThat(host.sh("nodes; ss -Htuxl").ok()).isEmpty();
        host.sh(AWAIT + """
                jlnetctl serve --metrics 9988 >/run/log 2>&1 &
                await grep -qs serves /run/log
                peer jlnetctl net add --net tcp --if b0; jlnetctl net add --net tcp --if a0; jlnetctl ping 10.9.0.2
                """).ok();
        host.sh("jlnetctl serve --metrics 9988 --socket /run/other").failed("port-in-use", "9988", "--metrics");
        assertThat(host.sh("ss -Htl sport = 9988").ok()).contains("127.0.0.1");
        assertThat(host.sh("""
                        exec 3<>/dev/tcp/127.0.0.1/9988 4<>/dev/tcp/127.0.0.1/9988
                        printf 'GET /met' >&3
                        printf 'GET /metrics HTTP/1.1\\r\\n\\r\\n' >&4; cat <&4
                        timeout 30 cat <&3 # The node ends it.
                        """).ok()).contains("jlnet_peer_degraded{peer=\"10.9.0.2@tcp\",transport=\"tcp\"} 0.0");
        assertThat(host.sh("jlnetctl lnet unconfigure; ss -Htl").ok()).isEmpty();
    }
}

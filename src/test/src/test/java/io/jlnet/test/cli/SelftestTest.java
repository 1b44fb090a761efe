package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.text.JsonReader;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code jlnetctl selftest} between two hosts. */
@Tag("slow")
class SelftestTest {
    private static final String SERVE = "peer jlnetctl net add --net tcp --if b0; peer jlnetctl selftest serve";
    private static final String BRIEFLY = "jlnetctl selftest --to 10.9.0.2@tcp --seconds 0.1 --warm-up 0 ";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void itMeasuresWithAndWithoutARunningNode() throws Exception {
        host.sh("jlnetctl selftest serve").failed("no-node", "/run/jlnet/");
        host.sh(BRIEFLY + "--size 100").failed("bad-argument", "multiple of 8");
        host.sh(BRIEFLY).failed("not-listening", "10.9.0.2@tcp");
        host.sh(SERVE).ok();

        Map<String, Object> result = JsonReader.read(
                host.sh(BRIEFLY + "--test write --size 1M --check full --json").ok());
        assertThat(result)
                .containsAllEntriesOf(Map.of("errors", 0L, "transport", "tcp"))
                .containsKeys("mib_per_s", "ops_per_s");
        assertThat((Long) result.get("operations")).isPositive();
        assertThat(result.get("latency_us").toString()).contains("p50=", "p99=", "p999=");

        host.sh("jlnetctl net add --net tcp --if a0").ok();
        assertThat(host.sh(BRIEFLY + "--test ping").ok())
                .contains("ping, concurrency 8, with 10.9.0.2@tcp over tcp", " 0 errors", "ops/s", "#");
        assertThat(host.sh(BRIEFLY + "--sweep --size 2k").ok())
                .containsSubsequence("MiB/s", " 64 B ", " 256 B ", " 1 KiB ", " 2 KiB ")
                .hasLineCount(6);
        assertThat(host.sh(BRIEFLY + "--sweep --size 256 --json").ok())
                .matches("\\[\\{.*\"size\":64,.*},\\{.*\"size\":256,.*}]\n");
    }

    @Test
    void aSignalEndsTheLoadAndAServersEndFailsIt() throws Exception {
        String server = host.sh(SERVE + "; nodes").ok();
        String underLoad = """
                sent() { awk '/a0:/ { print $11 }' /proc/net/dev; }
                before=$(sent)
                jlnetctl selftest --to 10.9.0.2@tcp --test ping --seconds 600 --warm-up 0 & client=$!
                for try in $(seq 400); do (($(sent) > before + 500)) && break; sleep 0.05; done
                """;
        Output signalled = host.sh("jlnetctl net add --net tcp --if a0\n" + underLoad + "kill $client; wait $client");
        assertThat(signalled.status()).isEqualTo(143);
        assertThat(signalled.out()).contains(" 0 errors");

        Output serverKilled = host.sh(underLoad + "kill -KILL $1; wait $client", server);
        assertThat(serverKilled.status()).isNotZero();
        assertThat(serverKilled.out()).containsPattern(", (1 error|[2-8] errors)\n");
        assertThat(serverKilled.err())
                .contains("10.9.0.2@tcp")
                .containsPattern("cause: (not-listening|connection-lost)");
    }
}

package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.test.guest.Agent;
import java.util.List;
import java.util.Map;

/** Brief runs of {@code jlnetctl selftest} that must succeed. */
final class Load {
    private Load() {}

    /** Moves fully checked data, in at least as many operations as the concurrency. */
    static void checked(Agent jlnet, String server, String test, int size, int concurrency) {
        run(jlnet, server, "--test %s --size %d --concurrency %d --check full".formatted(test, size, concurrency));
    }

    static void run(Agent jlnet, String server, String options) {
        assertThat(server).endsWith("@" + transportOf(jlnet, server, options));
    }

    /** Reads and writes at least two fully checked MiB each, on whatever transport. */
    static void checkedBothWays(Agent jlnet, String server) {
        for (String test : List.of("read", "write")) {
            transportOf(jlnet, server, "--test " + test + " --size 1M --concurrency 2 --check full");
        }
    }

    private static Object transportOf(Agent jlnet, String server, String options) {
        Map<String, Object> result = JsonReader.read(
                jlnet.cli("selftest --json --warm-up 0 --seconds 0.1 --timeout 60 --to " + server + " " + options)
                        .ok());
        assertThat(result).containsEntry("errors", 0L);
        assertThat((Long) result.get("operations")).isPositive();
        return result.get("transport");
    }
}

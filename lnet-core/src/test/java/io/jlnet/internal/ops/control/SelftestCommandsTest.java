package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.selftest.SelftestArguments;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Selftest on nodes that are part of an application, through their control sockets. */
class SelftestCommandsTest {
    private static final String SERVER = "10.0.0.1@o2ib3";

    private final TestNetwork network = new TestNetwork(1);

    @TempDir
    Path folder;

    private Node start(String nid) throws LnetException {
        return network.node(nid).controlSocket(folder.resolve(nid)).start();
    }

    private Reply call(Node node, String command, Map<String, String> arguments) throws IOException {
        Path socket = folder.resolve(node.nids().get(0).toString());
        return ControlClient.call(socket, new Request("selftest " + command, arguments), Duration.ofSeconds(30));
    }

    private Map<String, String> begin(Node node, Map<String, String> arguments) throws IOException {
        return Map.of("run", call(node, "start", arguments).result().get("run").toString());
    }

    private Reply finish(Node node, Map<String, String> run) throws IOException {
        for (int polls = 0; polls < 100; polls++) {
            Reply reply = call(node, "poll", run);
            if (!reply.result().containsKey("progress")) {
                return reply;
            }
        }
        throw new AssertionError("the run does not end");
    }

    @Test
    void aNodeServesOnlyWhileAskedTo() throws Exception {
        try (Node server = start(SERVER);
                Node client = start("10.0.0.2@o2ib3")) {
            for (int i = 0; i < 2; i++) {
                assertThat(call(server, "serve", Map.of())).isEqualTo(Reply.DONE);
            }
            var run = begin(client, Map.of("to", SERVER, "size", "4k", "seconds", ".05", "warm-up", "0"));
            Reply reply = finish(client, run);
            assertThat(reply.errors()).isEmpty();
            Map<String, Object> result = reply.result();
            assertThat(result).containsAllEntriesOf(Map.of("transport", "o2ib", "size", 4096L, "errors", 0L));
            assertThat(((Number) result.get("ops_per_s")).doubleValue() / 256)
                    .isCloseTo(((Number) result.get("mib_per_s")).doubleValue(), Offset.offset(0.001));
            assertThat(((List<?>) result.get("histogram"))
                            .stream()
                                    .mapToLong(bin -> (Long) ((Map<?, ?>) bin).get("count"))
                                    .sum())
                    .isPositive()
                    .isEqualTo(result.get("operations"));
            assertThat(call(client, "poll", run).errors()).hasSize(1);

            assertThat(call(server, "serve", Map.of("stop", "true"))).isEqualTo(Reply.DONE);
            Reply refused = finish(client, begin(client, Map.of("to", SERVER, "timeout", "0.5")));
            assertThat(refused.errors()).extracting(Problem::cause).containsExactly("no-such-service");
            assertThat(refused.result()).isEmpty();
        }
    }

    @Test
    void aStoppedRunEndsWithoutAnError() throws Exception {
        try (Node node = start(SERVER)) {
            call(node, "serve", Map.of());
            String run = begin(node, Map.of("to", SERVER, "seconds", "600")).get("run");
            assertThat(call(node, "poll", Map.of("run", run, "wait", "0")).result())
                    .containsKey("progress");
            assertThat(call(node, "poll", Map.of("run", run, "wait", "6")).toString())
                    .contains("0 to 5 seconds");

            assertThat(call(node, "stop", Map.of("run", run))).isEqualTo(Reply.DONE);
            assertThat(finish(node, Map.of("run", run, "wait", "5")).errors()).isEmpty();
            assertThat(call(node, "stop", Map.of("run", run)).toString()).contains("bad-argument", "'" + run + "'");
        }
    }

    /** The close fails if a buffer is left open. */
    @Test
    void aNodeClosesCleanlyUnderLoad() throws Exception {
        Node node = start(SERVER);
        try (node) {
            call(node, "serve", Map.of());
            for (String test : List.of("read", "write")) {
                var run = begin(node, Map.of("to", SERVER, "test", test, "check", "full", "seconds", "600"));
                assertThat(call(node, "poll", run).result()).containsKey("progress");
            }
        }
        assertThat(node.counters().exceptions()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"4096, 4096", "4k, 4096", "4KiB, 4096", "4 kB, 4096", "1M, 1048576", "0.5MiB, 524288", "8b, 8"})
    void sizesAreReadAsPeopleTypeThem(String text, int bytes) {
        assertThat(SelftestArguments.validate(new Request("", Map.of("to", SERVER, "size", text))))
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "size, 4100, multiple of 8",
        "size, 0, 8 bytes to 1 MiB",
        "size, 2M, 8 bytes to 1 MiB",
        "size, 4G, 8 bytes to 1 MiB",
        "size, 0.1k, 0.1k",
        "size, -8, -8",
        "concurrency, 0, 1 to 1024",
        "concurrency, 1025, 1 to 1024",
        "seconds, 0, 0.001 to",
        "warm-up, soon, 0 to",
        "test, brw, 'ping, read, write'",
        "check, some, 'none, simple, full'",
        "to, '', NID"
    })
    void aBadArgumentIsRefusedWithTheReason(String name, String value, String reason) {
        Map<String, String> arguments = new HashMap<>(Map.of("to", SERVER));
        arguments.put(name, value);
        assertThatThrownBy(() -> SelftestArguments.validate(new Request("", arguments)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }
}

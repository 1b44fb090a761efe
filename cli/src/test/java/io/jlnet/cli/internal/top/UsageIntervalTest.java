package io.jlnet.cli.internal.top;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.ops.control.commands.UsageReport;
import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.jlnet.internal.runtime.memory.PoolUse;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageIntervalTest {
    /** With that many calls in each bucket, of which 3 in 19 have failed. */
    private static Usage usage(long each) {
        Histogram times = new Histogram(Collections.nCopies(Histogram.BUCKETS, each), 0);
        return new Usage(
                List.of(new CallSample("server", "chunks", "1", Map.of("ok", 16 * each), 9, 2, 3, each, times, times)),
                new PoolUse(1000, 2000, 4000, 1, 0));
    }

    @Test
    void showsWhatHappenedInTheInterval() {
        UsageInterval interval = UsageInterval.between(usage(5), usage(7), 2);
        assertThat(interval.toLines(9))
                .containsExactly(
                        "",
                        "pool: 1.0k of 4.0k bytes, waiting: 1",
                        "SERVICE SIDE      OP CALL/s FAIL/s RESEND/s   P50   P99 ACTIVE  WAIT PARKED",
                        "chunks  server     1   19.0    3.0      1.0 100ms  >60s      9     2      3");
        assertThat(interval.toLines(3)).hasSize(3);
    }

    @Test
    void theUsageSurvivesTheControlSocket(@TempDir Path folder) throws Exception {
        Path socket = folder.resolve("s");
        try (Node node =
                new TestNetwork(1).node("10.0.0.1@tcp").controlSocket(socket).start()) {
            RpcServer server = Rpc.serve(node, Service.named("s").withInline(1, (body, reply) -> {}));
            try (server;
                    RpcClient client = Rpc.client(node)) {
                client.newCall(node.nids().get(0), "s").operation(1).call();
            }
            Usage read = UsageReport.read(requireNonNull(new RunningNode(socket).call(UsageReport.REQUEST))
                    .result());
            assertThat(requireNonNull(read).calls())
                    .hasSize(2)
                    .isEqualTo(((ManagedNode) node).usage().calls());
        }
    }
}

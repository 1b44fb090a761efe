package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.server.Server;
import io.jlnet.lnet.Buffer;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.Service;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.sim.RpcScenario.Outcomes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Chain replication on links of limited rate, in virtual time on both drivers. */
class RpcChainTest {
    private static final String NAME = "chain";
    private static final int MIB = 1 << 20;

    private record Result(long nanos, long bytesOnLinks) {}

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void threeHopsTakeLittleLongerThanOne(String net) {
        long one = write(net, 1000, 1, 64 * MIB).nanos;
        assertThat(one).isGreaterThan(new LinkRate(1000).nanosFor(64 * MIB));
        assertThat((double) write(net, 1000, 3, 64 * MIB).nanos / one).isLessThanOrEqualTo(1.3);
    }

    /** At this rate the last server waits 17 s for its first piece, longer than any loss or silence is allowed. */
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void waitingForBytesIsNotTakenForLossOrSilence(String net) {
        assertThat(write(net, 1, 3, MIB + 1).bytesOnLinks).isBetween(3L * MIB, 3L * MIB + MIB / 2);
    }

    private static Result write(String net, int megabits, int hops, int length) {
        LinkRate rate = new LinkRate(megabits);
        try (RpcScenario run = new RpcScenario(MachineConfig.withDefaults(1 + hops, List.of(net)), rate)) {
            List<Machine> machines = run.cluster.machines;
            List<ByteBuffer> copies = new ArrayList<>();
            for (int i = 1; i <= hops; i++) {
                Machine here = machines.get(i);
                Machine next = i < hops ? machines.get(i + 1) : null;
                ByteBuffer copy = ByteBuffer.allocate(length);
                copies.add(copy);
                Service service = Service.named(NAME)
                        .withExecutor(here.node::inBackground)
                        .with(0, request -> store(request, here, next, copy));
                Server.start(here.node.api, service, i);
            }
            ByteBuffer original = ByteBuffer.wrap(Bytes.pattern(length, 1));
            Machine writer = machines.get(0);
            Outcomes outcomes = new Outcomes();
            long start = run.context.clock.now();
            outcomes.send(
                    call(writer, machines.get(1), writer.node.api.buffers().wrap(original)));
            run.await(100, outcomes::areAllIn);
            assertThat(outcomes.failures).isEmpty();
            assertThat(copies).allMatch(original::equals);
            return new Result(run.context.clock.now() - start, rate.bytes);
        }
    }

    private static void store(Request request, Machine here, Machine next, ByteBuffer copy) {
        Buffer buffer = here.node.api.buffers().wrap(copy);
        CompletableFuture<?> stored = request.pull(0, buffer);
        if (next != null) {
            stored = CompletableFuture.allOf(
                    stored, call(here, next, buffer).onBehalfOf(request).send());
        }
        var unused = stored.thenRun(request::reply);
    }

    private static Call call(Machine from, Machine to, Buffer source) {
        return from.node
                .client
                .newCall(to.nids.get(0), NAME)
                .source(source)
                .checksums(true)
                .timeout(Duration.ofSeconds(90));
    }
}

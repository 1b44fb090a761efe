package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.server.Server;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One server and some clients with default settings, for a test that decides what happens to them. */
final class RpcScenario implements AutoCloseable {
    private static final String NAME = "scenario";

    final SimulationContext context = new SimulationContext(1, null);
    final Machine server;
    final List<Machine> clients;
    private final LogWatch log = new LogWatch(context);
    final Cluster cluster;

    RpcScenario(String net, int clientCount) {
        this(IntStream.rangeClosed(1, 1 + clientCount)
                .mapToObj(number -> plan(net, number))
                .toList());
    }

    /** The first is the server. */
    RpcScenario(List<MachineConfig> plans) {
        this(plans, null);
    }

    RpcScenario(List<MachineConfig> plans, LinkRate rate) {
        context.calm = true;
        context.hasDefaults |= rate != null;
        cluster = new Cluster(context, new NetworkPaths(context, rate), plans);
        cluster.machines.forEach(Machine::boot);
        server = cluster.machines.get(0);
        clients = cluster.machines.subList(1, plans.size());
        context.pass(Clock.MILLI);
    }

    private static MachineConfig plan(String net, int number) {
        List<NetConfig> nets = List.of(NetConfig.of(Nid.parse("10.0.0." + number + "@" + net)));
        return new MachineConfig(
                "node" + number, false, nets, List.of(), Map.of(), Duration.ofSeconds(50), 64 << 20, 256 << 20);
    }

    Server serve(UnaryOperator<Service> operations) {
        Service service = Service.named(NAME).withExecutor(server.node::inBackground);
        return Server.start(server.node.api, operations.apply(service), context.random.nextSeed());
    }

    Call call(Machine from, int operation) {
        return from.node.client.newCall(server.nids.get(0), NAME).operation(operation);
    }

    /** Ends a node with no word to its peers but what its host says, and starts it again if asked. */
    void kill(Machine machine, boolean restart) {
        machine.node.close(restart ? machine::boot : () -> {});
    }

    void await(long seconds, BooleanSupplier condition) {
        assertThat(context.passUntil(condition, seconds * Clock.SECOND))
                .as("within %d s", seconds)
                .isTrue();
    }

    @Override
    public void close() {
        log.close();
    }

    /** Counts the outcomes of many calls. */
    static class Outcomes implements CallListener {
        final List<LnetException> failures = new ArrayList<>();
        int replies;
        private int underWay;

        final void send(Call call) {
            underWay++;
            assertThat(call.send(this)).isTrue();
        }

        final boolean areAllIn() {
            return underWay == 0;
        }

        @Override
        public void onReply(Call call, ByteBuffer body) {
            replies++;
        }

        @Override
        public void onFailure(Call call, LnetException failure) {
            failures.add(failure);
        }

        @Override
        public void onRelease(Call call) {
            underWay--;
        }
    }
}

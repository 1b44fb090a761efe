package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A server's node and a client's on a test network, both driven by the test's own thread. */
abstract class Rig {
    static final Nid SERVER = Nid.parse("192.0.2.1@tcp");
    static final Nid CLIENT = Nid.parse("192.0.2.2@tcp");
    static final String NAME = "store";
    static final Duration SHORT = Duration.ofMillis(60);
    /** The operation of {@link #holding}. */
    static final int HOLD = 0;

    static final int ECHO = 1;

    final TestNetwork network = new TestNetwork(7);
    final List<Request> held = new ArrayList<>();
    final AtomicInteger echoes = new AtomicInteger();
    Node serverNode;
    Node clientNode;
    RpcClient client;
    long expectedLoopExceptions;

    private final List<Node> nodes = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();

    @BeforeEach
    void startNodes() throws LnetException {
        serverNode = node(SERVER);
        clientNode = node(CLIENT);
        client = Rpc.client(clientNode);
    }

    @AfterEach
    void everySendEndedOnce() {
        List<Node> all = List.copyOf(nodes);
        all.forEach(this::close);
        outcomes.forEach(outcome -> assertThat(outcome.events).containsExactly("outcome", "release"));
        assertThat(all.stream().mapToLong(node -> node.counters().exceptions()).sum())
                .isEqualTo(expectedLoopExceptions);
    }

    Node node(Nid nid) throws LnetException {
        return start(network.node(nid.toString()));
    }

    Node start(NodeBuilder builder) throws LnetException {
        Node node = builder.progress(Progress.CALLER)
                .executor(Runnable::run)
                .drainTime(Duration.ZERO)
                .start();
        nodes.add(node);
        return node;
    }

    void close(Node node) {
        nodes.remove(node);
        node.close();
    }

    /** Returns a service that echoes, and keeps requests for the test to answer. */
    Service holding() {
        return Service.named(NAME)
                .withExecutor(Runnable::run)
                .with(HOLD, held::add)
                .withInline(ECHO, (request, reply) -> {
                    echoes.incrementAndGet();
                    reply.put(request);
                });
    }

    RpcServer serve(Service service) {
        RpcServer server = Rpc.serve(serverNode, service);
        settle();
        return server;
    }

    Call call(int operation) {
        return client.newCall(SERVER, NAME).operation(operation).timeout(Duration.ofSeconds(20));
    }

    Outcome newOutcome() {
        outcomes.add(new Outcome());
        return outcomes.get(outcomes.size() - 1);
    }

    Outcome send(Call call) {
        Outcome outcome = newOutcome();
        assertThat(call.send(outcome)).isTrue();
        return outcome;
    }

    Outcome await(Outcome outcome) {
        until(() -> outcome.events.contains("release"));
        return outcome;
    }

    Outcome run(Call call) {
        return await(send(call));
    }

    /** Waits for the next request that is held. */
    Request next() {
        until(() -> !held.isEmpty());
        return held.remove(0);
    }

    /** Waits for a pull or push, and returns its failure or null. */
    LnetException failureOf(CompletableFuture<Void> move) {
        until(move::isDone);
        return move.handle((result, failure) -> (LnetException) failure).join();
    }

    void until(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("it did not happen");
            }
            if (!step()) {
                LockSupport.parkNanos(200_000);
            }
        }
    }

    /** Runs the nodes until only timers are left. */
    void settle() {
        until(() -> !step());
    }

    boolean step() {
        boolean worked = false;
        for (Node node : nodes) {
            worked |= node.loop().poll(Duration.ZERO);
        }
        return worked;
    }

    static ByteBuffer text(String text) {
        return StandardCharsets.UTF_8.encode(text);
    }

    static byte[] noise(int length, long seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static Buffer wrap(Node node, byte[] bytes) {
        return node.buffers().wrap(ByteBuffer.wrap(bytes));
    }
}

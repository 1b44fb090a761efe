package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.rpc.RpcClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A node that serves checked calls and makes them. */
final class LoadNode implements AutoCloseable {
    static final int POOL_BYTES = 96 << 20;

    private static final int[] SIZES = {100, 20_001, 200_000, (1 << 20) + 5001};
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    final Node node;
    private final Journal journal;
    private final CheckedService service;
    private final RpcClient client;
    private final List<CallLoop> callLoops = new ArrayList<>();

    /** Takes over a node whose pool has {@link #POOL_BYTES}. */
    LoadNode(Node node, Journal journal) {
        this.node = node;
        this.journal = journal;
        this.service = new CheckedService(node, journal);
        this.client = Rpc.client(node);
    }

    static NodeBuilder onTcp(Nid nid, int port) {
        return new NodeBuilder()
                .net(NetConfig.of(nid).withConnsPerPeer(1).withIoThreads(2))
                .acceptPort(port)
                .poolBytes(POOL_BYTES)
                .drainTime(Duration.ZERO);
    }

    /** Starts a node that takes any NID, and never looks at this machine's interfaces. */
    static Node onImaginaryHost(List<DriverProvider> drivers, int port, Progress progress, NetConfig... nets)
            throws LnetException {
        DriverSettings usual = DriverSettings.DEFAULTS;
        return NodeFactory.start(
                new NodeSettings(
                        new ImaginaryHost(),
                        drivers,
                        new DriverSettings(
                                port, port, DriverSettings.Accept.BY_PORT, false, usual.allowed(), usual.timeout()),
                        new PoolSettings(POOL_BYTES, false),
                        progress,
                        Duration.ZERO,
                        null,
                        null),
                List.of(nets));
    }

    /** Adds a call loop of each size, which rests until {@link #run}. */
    void addLanes(Nid peer, Duration timeout) {
        for (int size : SIZES) {
            callLoops.add(new CallLoop(
                    node, journal, client.newCall(peer, CheckedService.NAME).timeout(timeout), size));
        }
    }

    void run(Duration pause) {
        callLoops.forEach(callLoop -> callLoop.run(Long.MAX_VALUE, pause));
    }

    void cancel() {
        callLoops.forEach(CallLoop::cancel);
    }

    /** Waits until each call loop has made a whole call from now on. */
    void awaitProgress() {
        List<Long> before = callLoops.stream().map(CallLoop::successes).toList();
        for (int i = 0; i < callLoops.size(); i++) {
            CallLoop callLoop = callLoops.get(i);
            long wanted = before.get(i) + 2;
            await(() -> callLoop.successes() >= wanted, () -> "progress on " + callLoop);
        }
    }

    /** Lets the call loops' calls end. */
    void rest() {
        callLoops.forEach(callLoop -> callLoop.run(0, Duration.ZERO));
        CompletableFuture.runAsync(() -> {}, node.loop()).join();
        callLoops.forEach(callLoop -> await(callLoop::isReleased, () -> "the release of " + callLoop));
    }

    /** Waits until nothing is under way, once its own call loops and those of its peers rest. */
    void awaitIdle() {
        await(() -> service.running() == 0, () -> "the end of " + service.running() + " served calls");
        await(
                () -> node.counters().active() == 0,
                () -> "the end of " + node.counters().active() + " operations");
        assertThat(node.counters().exceptions()).as("exceptions").isZero();
        assertThat(node.counters().protocolErrors()).as("protocol errors").isZero();
    }

    /** The pool can give all its memory as one buffer only if every other has come back. */
    void assertPoolIsWhole() throws LnetException {
        node.buffers().allocate(POOL_BYTES).close();
    }

    long successes() {
        return callLoops.stream().mapToLong(CallLoop::successes).sum();
    }

    long failures() {
        return callLoops.stream().mapToLong(CallLoop::failures).sum();
    }

    int serving() {
        return service.running();
    }

    static void await(BooleanSupplier condition, Supplier<String> what) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited in vain for " + what.get());
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    /** Closes the node first, in the midst of whatever it does. */
    @Override
    public void close() {
        node.close();
        client.close();
        service.close();
        assertThat(callLoops).allMatch(CallLoop::isReleased);
        assertThat(node.counters().exceptions()).as("exceptions").isZero();
    }
}

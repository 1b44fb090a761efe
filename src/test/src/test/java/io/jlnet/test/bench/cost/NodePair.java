package io.jlnet.test.bench.cost;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Progress;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.o2ib.internal.verbs.Verbs;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Two connected nodes on the {@link NullProvider}, both driven by the calling thread. */
final class NodePair implements AutoCloseable {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);

    /** The stand-in locks no memory and opens no socket, so the machine has no say. */
    private static final Host HOST = new Host() {
        @Override
        public HostInterface resolve(NetConfig config) {
            return new HostInterface(config.nid(), "null0", 0);
        }

        @Override
        public Claim claim(HostInterface chosen) {
            return () -> {};
        }

        @Override
        public long lockedMemoryLimit() {
            return Long.MAX_VALUE;
        }
    };

    final Node client;
    final Node server;

    /** Counts only in a pair that {@link #counting} made. */
    final LongAdder nativeCalls = new LongAdder();

    private final Verbs.Factory verbs;

    NodePair(int queuePairs, UnaryOperator<NetConfig> tuning) throws LnetException {
        this(queuePairs, tuning, false);
    }

    /** Returns a pair with the default settings, which is not fit to be timed. */
    static NodePair counting() throws LnetException {
        return new NodePair(1, net -> net, true);
    }

    private NodePair(int queuePairs, UnaryOperator<NetConfig> tuning, boolean counting) throws LnetException {
        verbs = counting ? () -> NullProvider.openCounting(nativeCalls) : NullProvider::open;
        long connections = NullProvider.GAUGES.null_connections_made() + queuePairs;
        client = start(tuning.apply(NetConfig.of(Nid.parse("127.0.0.1@o2ib")).withConnsPerPeer(queuePairs)));
        server = start(tuning.apply(NetConfig.of(Nid.parse("127.0.0.2@o2ib")).withConnsPerPeer(queuePairs)));
        CompletableFuture<PeerInfo> discovery = client.discover(server.nids().get(0), Duration.ofNanos(PATIENCE));
        driveUntil(() -> discovery.isDone() && NullProvider.GAUGES.null_connections_made() == connections);
        discovery.join();
    }

    private Node start(NetConfig net) throws LnetException {
        return NodeFactory.start(
                new NodeSettings(
                        HOST,
                        List.of(new O2ibDriverProvider(verbs)),
                        DriverSettings.DEFAULTS,
                        PoolSettings.DEFAULTS,
                        Progress.CALLER,
                        Duration.ZERO,
                        Runnable::run,
                        null),
                List.of(net));
    }

    void step() {
        client.loop().poll(Duration.ZERO);
        server.loop().poll(Duration.ZERO);
    }

    void driveUntil(BooleanSupplier done) {
        for (long start = System.nanoTime(); !done.getAsBoolean(); step()) {
            if (System.nanoTime() - start > PATIENCE) {
                throw new IllegalStateException("the nodes have stalled");
            }
        }
    }

    /** Returns the LNet messages that both have sent. */
    long messages() {
        return client.counters().sent() + server.counters().sent();
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}

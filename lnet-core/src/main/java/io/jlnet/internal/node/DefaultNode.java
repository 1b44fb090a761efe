package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.admin.EngineAdmin;
import io.jlnet.internal.protocol.engine.CallerAdmission;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.loop.Pending;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A node as applications use it: an engine, the thread that runs it, and the drivers under it. {@link DefaultManagedNode}
 * adds administration.
 */
abstract class DefaultNode implements Node {
    final NodeSettings settings;
    final LoopRunner runner;
    final EventLoop loop;
    private final Loop publicLoop;
    private final Executor executor;
    final NodeBuffers buffers;
    final Engine engine;
    final EngineAdmin admin;
    final Nets nets;
    final Shutdown shutdown;

    DefaultNode(NodeSettings settings) {
        this.settings = settings;
        NodeThreads threads = settings.threads();
        Workers workers = threads == NodeThreads.DEFAULT ? new ForkJoinWorkers() : new FactoryWorkers(threads);
        runner = new LoopRunner(settings.progress(), threads);
        loop = runner.loop();
        executor = new SafeExecutor(Objects.requireNonNullElse(settings.executor(), workers), loop);
        buffers = new NodeBuffers(
                settings.pool(), loop, workers, new Pages(settings.host().pageSize()));
        engine = new Engine(loop, buffers, executor, Instant.now());
        publicLoop = new PublicLoop(loop, runner::poll, engine.entries, executor);
        engine.admission.allowOnly(settings.drivers().allowed());
        admin = new EngineAdmin(engine, settings.drivers().timeout());
        nets = new Nets(settings, runner, engine, buffers);
        HostLocator locator = new HostLocator(settings.host(), nets, loop);
        engine.locateWith(locator);
        shutdown = new Shutdown(runner, engine, nets, buffers, workers, locator);
    }

    @Override
    public Loop loop() {
        return publicLoop;
    }

    @Override
    public Executor executor() {
        return executor;
    }

    @Override
    public List<Nid> nids() {
        return nets.nids();
    }

    @Override
    public Nid addNet(NetConfig config) throws LnetException {
        loop.requireNotCurrent("addNet");
        return nets.add(config);
    }

    @Override
    public void removeNet(Nid nid) throws LnetException {
        loop.requireNotCurrent("removeNet");
        nets.remove(nid);
    }

    @Override
    public @Nullable LnetException fallbackCause(Nid nid) {
        return nets.fallbackCause(nid);
    }

    @Override
    public Buffers buffers() {
        return buffers;
    }

    @Override
    public Transfer newTransfer() {
        engine.transfers.requireOpen();
        return engine.newTransfer(1);
    }

    @Override
    public MatchEntry newMatchEntry() {
        engine.transfers.requireOpen();
        return engine.newMatchEntry(1);
    }

    @Override
    public void setLazy(int portal, boolean lazy) {
        engine.transfers.requireOpen();
        CallerAdmission.checkPortal(portal, 1);
        engine.setLazy(portal, lazy);
    }

    @Override
    public CompletableFuture<PeerInfo> ping(Nid peer, Duration timeout) {
        return ping(peer, Nid.ANY, timeout);
    }

    @Override
    public CompletableFuture<PeerInfo> ping(Nid peer, Nid source, Duration timeout) {
        requireNonNull(source);
        return query(peer, timeout, result -> admin.discovery.ping(peer, source, timeout, result));
    }

    @Override
    public CompletableFuture<PeerInfo> discover(Nid peer, Duration timeout) {
        return query(peer, timeout, result -> admin.discovery.discover(peer, timeout, result));
    }

    private CompletableFuture<PeerInfo> query(Nid peer, Duration timeout, Consumer<LoopFuture<PeerInfo>> request) {
        Timeouts.toNanos(timeout);
        if (requireNonNull(peer) == Nid.ANY) {
            throw new IllegalArgumentException("name one peer, not the wildcard");
        }
        engine.transfers.requireOpen();
        LoopFuture<PeerInfo> result = engine.newFuture();
        var unused = Pending.watch(result);
        Runnable begin = () -> {
            engine.transfers.leave();
            request.accept(result);
        };
        // Counted until the loop has it, so that a close in between cannot leave it unanswered.
        if (engine.transfers.tryEnter()) {
            loop.dispatch(begin);
        } else {
            result.fail(CallerAdmission.QUEUE_FULL.toException(Stage.QUEUE, peer));
        }
        return result;
    }

    @Override
    public CompletableFuture<Void> whenReady() {
        LoopFuture<Void> ready = engine.newFuture();
        engine.transfers.whenRoom(() -> ready.succeed(null));
        return ready;
    }

    @Override
    public void addPeerListener(PeerListener listener) {
        engine.liveness.listeners().add(requireNonNull(listener));
    }

    @Override
    public void removePeerListener(PeerListener listener) {
        engine.liveness.listeners().remove(listener);
    }

    @Override
    public Counters counters() {
        try {
            return runner.call(engine.statistics::counters);
        } catch (ClosedException e) {
            return shutdown.counters();
        }
    }

    @Override
    public CompletableFuture<Void> whenClosed() {
        return shutdown.closed.copy();
    }

    @Override
    public void close() {
        loop.requireNotCurrent("close");
        // Closing often follows an interrupt, which must not cut its waits short.
        boolean interrupted = Thread.interrupted();
        try {
            if (shutdown.close(settings.drainTime())) {
                buffers.checkForLeaks();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.DriverDefaults;
import io.jlnet.internal.node.admin.EngineAdmin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.admin.Sampler;
import io.jlnet.internal.node.metrics.FlightLog;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Change;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.internal.ops.control.files.ConfigReport;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.internal.protocol.engine.CallerAdmission;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.RailRouting;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.internal.rpc.server.RefusalSender;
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
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Topology;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one kind of {@link Node}: an engine, the thread that runs it, and the drivers under it. */
public final class DefaultNode implements ManagedNode {
    private final NodeSettings settings;
    private final LoopRunner runner;
    private final EventLoop loop;
    private final Loop publicLoop;
    private final Executor executor;
    private final Workers workers = new Workers();
    private final NodeBuffers buffers;
    private final Engine engine;
    private final EngineAdmin admin;
    private final Topology topology = new NodeTopology(this);
    private final Nets nets;
    private final Shutdown shutdown;
    private volatile DriverDefaults driverDefaults = DriverDefaults.NONE;

    private DefaultNode(NodeSettings settings) {
        this.settings = settings;
        runner = new LoopRunner(settings.progress());
        loop = runner.loop();
        executor = new SafeExecutor(Objects.requireNonNullElse(settings.executor(), workers), loop);
        buffers = new NodeBuffers(
                settings.pool(), loop, workers, new Pages(settings.host().pageSize()));
        engine = new Engine(loop, buffers, executor, Instant.now());
        publicLoop = new PublicLoop(loop, runner::poll, engine.entries, executor);
        engine.admission.allowOnly(settings.drivers().allowed());
        admin = new EngineAdmin(engine, settings.drivers().timeout());
        nets = new Nets(settings, runner, engine, buffers);
        shutdown = new Shutdown(runner, engine, nets, buffers, workers);
    }

    public static ManagedNode start(NodeSettings settings) {
        Prerequisites.load();
        DefaultNode node = new DefaultNode(settings);
        FlightLog.attach(node);
        RefusalSender.answerForAbsent(node);
        node.runner.start(node.shutdown);
        return node;
    }

    /** Starts a node with its nets and its control socket, or else leaves nothing behind. */
    public static ManagedNode start(NodeSettings settings, List<NetConfig> configs) throws LnetException {
        return start(settings, Map.of(), configs);
    }

    /** As {@link #start(NodeSettings, List)}, with limits that hold from before the first net. */
    public static ManagedNode start(NodeSettings settings, Map<Setting, Long> limits, List<NetConfig> configs)
            throws LnetException {
        DefaultNode node = (DefaultNode) start(settings);
        try {
            limits.forEach(node.engine.settings::set);
            node.nets.addAll(configs);
            if (settings.controlSocket() != null) {
                node.shutdown.closeFirst(ControlServer.open(node, settings.controlSocket())::close);
            }
            return node;
        } catch (LnetException | RuntimeException | Error e) {
            node.close();
            throw e;
        }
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
    public void awaitInterface(NetConfig config, Duration patience) throws LnetException {
        nets.await(config, patience);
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
    public @Nullable Finding downReason(Nid local) {
        return nets.downReason(local);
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
        return ask(peer, timeout, result -> admin.discovery.ping(peer, source, timeout, result));
    }

    @Override
    public CompletableFuture<PeerInfo> discover(Nid peer, Duration timeout) {
        return ask(peer, timeout, result -> admin.discovery.discover(peer, timeout, result));
    }

    private CompletableFuture<PeerInfo> ask(Nid peer, Duration timeout, Consumer<LoopFuture<PeerInfo>> question) {
        Timeouts.toNanos(timeout);
        if (requireNonNull(peer) == Nid.ANY) {
            throw new IllegalArgumentException("name one peer, not the wildcard");
        }
        engine.transfers.requireOpen();
        LoopFuture<PeerInfo> result = engine.newFuture();
        var unused = Pending.watch(result);
        Runnable begin = () -> {
            engine.transfers.leave();
            question.accept(result);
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
    public DriverSettings driverSettings() {
        return nets.driverSettings();
    }

    @Override
    public void setDriverSettings(DriverSettings drivers) throws LnetException {
        nets.setDriverSettings(drivers);
    }

    @Override
    public Map<Nid, String> listenFailures() {
        return nets.listenFailures();
    }

    @Override
    public DriverDefaults driverDefaults() {
        return driverDefaults;
    }

    @Override
    public void setDriverDefaults(DriverDefaults defaults) {
        driverDefaults = defaults;
        if (defaults.skipsRouteSetup()) {
            nets.rails.skipAllRouteSetup();
        }
    }

    @Override
    public RailRouting rails() {
        return nets.rails;
    }

    @Override
    public Host host() {
        return settings.host();
    }

    @Override
    public Map<HostInterface, NetConfig> configs() {
        return nets.asked();
    }

    @Override
    public void requireDriver(Net net) throws LnetException {
        nets.requireDriver(net);
    }

    @Override
    public void addNets(List<NetConfig> configs) throws LnetException {
        nets.addAll(configs);
    }

    @Override
    public List<String> apply(String configuration, Consumer<String> warnings) throws LnetException {
        loop.requireNotCurrent("apply");
        Source source = new Source("configuration", configuration);
        return Warnings.collect(warnings, heard -> {
            Config config = ConfigReader.read(List.of(source), host(), configs().keySet(), heard);
            Configurer configurer = new Configurer(this, heard);
            configurer.requireStartOptions(config);
            return configurer.apply(config, false).stream()
                    .map(Change::toString)
                    .toList();
        });
    }

    @Override
    public String export() {
        loop.requireNotCurrent("export");
        return YamlWriter.write(ConfigReport.export(this, false));
    }

    @Override
    public List<InterfaceStatus> interfaces() {
        return runner.call(() ->
                engine.interfaces.all().stream().map(LocalInterface::status).toList());
    }

    @Override
    public Sample sample() {
        Sampler sampler = runner.call(() -> new Sampler(engine));
        // By primary NID, which may pass from one peer to another between turns.
        Map<Nid, Sample.Remote> peers = new LinkedHashMap<>();
        for (boolean more = true; more; ) {
            Map<Nid, Sample.Remote> batch = new LinkedHashMap<>();
            more = runner.call(() -> sampler.readPeers(batch));
            peers.putAll(batch);
        }
        return new Sample(runner.call(sampler::readInterfaces), List.copyOf(peers.values()));
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public <T> T inspect(Function<Admin, T> question) {
        return runner.call(() -> question.apply(admin));
    }

    @Override
    public void administer(Admin.Change change) throws LnetException {
        Optional<LnetException> refusal = runner.call(() -> {
            try {
                change.apply(admin);
                return Optional.empty();
            } catch (LnetException e) {
                return Optional.of(e);
            }
        });
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    @Override
    public List<Listing> connections(Nid local) {
        return list(local, Link::connections);
    }

    @Override
    public List<Listing> linkPeers(Nid local) {
        return list(local, Link::peers);
    }

    private List<Listing> list(Nid nid, Function<Link, List<Listing>> rows) {
        return runner.call(() -> {
            LocalInterface local = engine.interfaces.find(nid);
            return local == null ? List.of() : rows.apply(local.link());
        });
    }

    @Override
    public CompletableFuture<Void> whenClosed() {
        return shutdown.closed.copy();
    }

    @Override
    public @Nullable Throwable failure() {
        return loop.failure();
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

package io.jlnet.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ConfigFrontEnd;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.admin.RailRouting;
import io.jlnet.internal.node.admin.Sampler;
import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.node.metrics.FlightLog;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.internal.rpc.metrics.CallMeters;
import io.jlnet.internal.rpc.server.RefusalSender;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.LoopLoad;
import io.jlnet.internal.stream.AbsentEndpoint;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Topology;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds administration to a node. Each call is handed to the loop, to {@link Nets} or to the configuration front end. */
public final class DefaultManagedNode extends DefaultNode implements ManagedNode, CallMeters.Owner {
    private final CallMeters callMeters = new CallMeters();
    private final Topology topology = new NodeTopology(this);
    private final ConfigFrontEnd frontEnd;

    private DefaultManagedNode(NodeSettings settings, Function<ManagedNode, ConfigFrontEnd> frontEnds) {
        super(settings);
        frontEnd = frontEnds.apply(this);
    }

    /** Starts a node that has only {@code lo}. The function must not use the node yet. */
    public static DefaultManagedNode start(NodeSettings settings, Function<ManagedNode, ConfigFrontEnd> frontEnds) {
        Prerequisites.load();
        DefaultManagedNode node = new DefaultManagedNode(settings, frontEnds);
        FlightLog.attach(node);
        RefusalSender.answerForAbsent(node);
        AbsentEndpoint.attach(node, () -> node.shutdown.streamsDrained != null);
        node.runner.start(node.shutdown);
        return node;
    }

    /** Call this before the first net is added. */
    public void setInitialLimits(Map<Setting, Long> limits) {
        limits.forEach(engine.settings::set);
    }

    /** Sets the action that closes the control socket, which is the first step of closing the node. */
    public void closeFirst(Runnable closeControlSocket) {
        shutdown.closeFirst(closeControlSocket);
    }

    /** Stops refusing streams, and makes closing wait for the condition, which is tested on the loop. */
    public void onStreamsStarted(BooleanSupplier drained) {
        shutdown.streamsDrained = drained;
    }

    @Override
    public ConfigFrontEnd configFrontEnd() {
        return frontEnd;
    }

    @Override
    public List<String> apply(String configuration, Consumer<String> warnings) throws LnetException {
        loop.requireNotCurrent("apply");
        return frontEnd.apply(configuration, warnings);
    }

    @Override
    public String export() {
        loop.requireNotCurrent("export");
        return frontEnd.export();
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public DriverSettings driverSettings() {
        // The port may have been picked, or have come with a NID.
        List<Nid> own = nids();
        DriverSettings given = nets.driverSettings();
        return own.isEmpty() || own.get(0).port() < 0
                ? given
                : given.withPort(own.get(0).port());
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
    public RailRouting rails() {
        return nets.rails;
    }

    @Override
    public NodeThreads threads() {
        return settings.threads();
    }

    @Override
    public boolean isDrivenByCallers() {
        return engine.loop.isDrivenByCallers();
    }

    @Override
    public Host host() {
        return settings.host();
    }

    @Override
    public Map<HostInterface, NetConfig> configs() {
        return nets.requested();
    }

    @Override
    public void requireDriver(Net net) throws LnetException {
        nets.requireDriver(net);
    }

    @Override
    public void startAutomaticNets(UnaryOperator<NetConfig> tuning) {
        nets.startAutomatic(tuning);
    }

    @Override
    public void endAutomaticNets() {
        nets.endAutomatic();
    }

    @Override
    public void addNets(List<NetConfig> configs) throws LnetException {
        nets.addAll(configs);
    }

    @Override
    public void awaitInterface(NetConfig config, Duration timeout) throws LnetException {
        nets.await(config, timeout);
    }

    @Override
    public @Nullable Finding downReason(Nid local) {
        return nets.downReason(local);
    }

    @Override
    public List<InterfaceStatus> interfaces() {
        return runner.call(() ->
                engine.interfaces.all().stream().map(LocalInterface::status).toList());
    }

    @Override
    public CallMeters callMeters() {
        return callMeters;
    }

    @Override
    public Usage usage() {
        return new Usage(runner.call(callMeters::read), buffers.use());
    }

    @Override
    public LoopLoad loopLoad() {
        return runner.load();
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
    public <T> T inspect(Function<Admin, T> query) {
        return runner.call(() -> query.apply(admin));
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
    public @Nullable Throwable failure() {
        return loop.failure();
    }
}

package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.DriverSettings.Accept;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Brings a node's interfaces up and down: the blocking half of that work, off the loop and one change at a time. */
final class Nets {
    private static final Logger LOG = LoggerFactory.getLogger(Nets.class);
    private static final int MAX_PORT_PICKS = 8;
    /** Bounds what peers' NID lists can make a node without named interfaces add. */
    private static final int MAX_UNASKED_NETS = 16;

    private final NodeSettings settings;
    private final LoopRunner runner;
    private final Engine engine;
    private final InterfacePreflight preflight;
    private final OpenInterface.Context context;
    private final Drivers drivers;
    private final OwnPort ownPort;

    /** The running interfaces, and the o2ib ones that have fallen back to their tcp twin. */
    private final Map<HostInterface, NetConfig> requested = new LinkedHashMap<>();

    // Read without the lock.
    private final List<OpenInterface> running = new CopyOnWriteArrayList<>();
    private final InterfaceMonitor monitor;
    final RailWatch rails;
    private volatile List<Nid> nids = List.of();
    /** Not null while the node adds its interfaces by itself. */
    private @Nullable UnaryOperator<NetConfig> automaticTuning;
    /** The node's own settings, while the drivers have a client's. */
    private volatile @Nullable DriverSettings setAside;

    Nets(NodeSettings settings, LoopRunner runner, Engine engine, NodeBuffers buffers) {
        this.settings = settings;
        this.runner = runner;
        this.engine = engine;
        this.ownPort = new OwnPort(settings.host(), () -> runner.call(engine::secret));
        this.rails = new RailWatch(settings.host(), running);
        this.monitor = new InterfaceMonitor(running, rails, engine.loop);
        PinBudget budget = new PinBudget(
                settings.host().lockedMemoryLimit(),
                "the locked-memory limit",
                new PinnedLimit(engine.guards),
                buffers.pages);
        this.drivers = new Drivers(
                settings.providers(),
                runner,
                new DriverContext(engine.loop, settings.drivers(), budget, engine.guards));
        this.preflight = new InterfacePreflight(settings, drivers::settings);
        this.context = new OpenInterface.Context(
                settings.host(), preflight, engine, buffers, budget, drivers::settings, monitor::wake);
    }

    DriverSettings driverSettings() {
        DriverSettings own = setAside;
        return own != null ? own : drivers.settings();
    }

    synchronized void startAutomatic(UnaryOperator<NetConfig> tuning) {
        automaticTuning = tuning;
        runner.run(() -> engine.sources.setOn(true));
    }

    synchronized void endAutomatic() {
        if (automaticTuning != null) {
            engine.transfers.requireOpen();
            automaticTuning = null;
            runner.run(() -> engine.sources.setOn(false));
            removeAutomatic();
        }
    }

    private void removeAutomatic() {
        DriverSettings own = setAside;
        if (own != null) {
            removeAll();
            drivers.setSettings(own);
            setAside = null;
        }
    }

    /** Returns the client NID at an address, or its tcp twin if there is no RDMA, adding it if it is new. */
    synchronized Nid addAutomatically(Nid address, boolean awaited) throws LnetException {
        engine.transfers.requireOpen();
        if (automaticTuning == null) {
            throw new LnetException(Reason.NO_SUCH_NET, "this node no longer adds interfaces by itself");
        }
        OpenInterface found = find(address);
        if (found == null
                && requested.keySet().stream().anyMatch(each -> each.nid().equals(address))) {
            found = find(Twins.of(address));
        }
        if (found != null) {
            return found.local.nid();
        }
        if (!awaited && running.size() >= MAX_UNASKED_NETS) {
            throw new LnetException(Reason.NO_SUCH_NET, "this node has enough interfaces");
        }
        if (setAside == null) {
            DriverSettings own = drivers.settings();
            setAside = own;
            drivers.setSettings(new DriverSettings(
                    own.acceptPort(),
                    own.servicePort(),
                    Accept.NONE,
                    own.requirePrivilegedPort(),
                    own.allowed(),
                    own.timeout(),
                    DriverSettings.NO_PORT,
                    true));
        }
        return add(automaticTuning.apply(NetConfig.of(address).withRdma(RdmaPolicy.PREFER)), new ArrayList<>());
    }

    synchronized void setDriverSettings(DriverSettings changed) throws LnetException {
        removeAutomatic();
        if (!running.isEmpty()) {
            throw new LnetException(
                    Reason.NET_EXISTS, "the ports and access settings cannot change while the node has a net");
        }
        runner.run(() -> engine.admission.allowOnly(changed.allowed()));
        drivers.setSettings(changed);
    }

    Map<Nid, String> listenFailures() {
        Map<Nid, String> failures = new LinkedHashMap<>();
        for (OpenInterface net : running) {
            String why = net.local.link().dialOnlyReason();
            if (why != null && drivers.settings().listen()) {
                failures.put(net.local.nid(), why);
            }
        }
        return failures;
    }

    void requireDriver(Net net) throws LnetException {
        drivers.providerFor(net);
    }

    List<Nid> nids() {
        return nids;
    }

    synchronized Map<HostInterface, NetConfig> requested() {
        return new LinkedHashMap<>(automaticTuning == null ? requested : Map.of());
    }

    private void remember(NetConfig config, HostInterface chosen) {
        forget(chosen.nid());
        requested.put(chosen, config);
    }

    private boolean forget(Nid nid) {
        return requested.keySet().removeIf(each -> each.nid().equals(nid.withoutPort()));
    }

    @Nullable
    LnetException fallbackCause(Nid nid) {
        OpenInterface found = find(nid);
        return found == null ? null : found.fallbackCause;
    }

    @Nullable
    Finding downReason(Nid nid) {
        OpenInterface found = find(nid);
        return found == null ? null : found.state.downReason();
    }

    private @Nullable OpenInterface find(Nid nid) {
        return running.stream()
                .filter(each ->
                        each.local.nid().equals(nid) || each.chosen.nid().equals(nid))
                .findFirst()
                .orElse(null);
    }

    /** A tcp twin that the list also names gets the settings from the list. */
    synchronized void addAll(List<NetConfig> configs) throws LnetException {
        Queue<NetConfig> left = new ArrayDeque<>(configs);
        while (!left.isEmpty()) {
            NetConfig next = left.remove();
            await(next, next.waitTime());
            endAutomatic();
            add(next, left);
        }
    }

    Nid add(NetConfig config) throws LnetException {
        await(config, config.waitTime());
        synchronized (this) {
            endAutomatic();
            return add(config, new ArrayList<>());
        }
    }

    /** Needs no lock, so that other changes and the node's close need not wait with it. */
    void await(NetConfig config, Duration timeout) throws LnetException {
        preflight.await(config, timeout, engine.transfers::requireOpen);
    }

    /** A port that was picked as free may be taken a moment later, or be in use on RDMA. */
    private Nid add(NetConfig config, Collection<NetConfig> later) throws LnetException {
        for (int tries = 1; ; tries++) {
            try {
                return addWithTwin(config, later);
            } catch (LnetException e) {
                if (e.reason() != Reason.PORT_IN_USE
                        || tries == MAX_PORT_PICKS
                        || !running.isEmpty()
                        || !ownPort.pickAgain(config, drivers.settings())) {
                    throw e;
                }
            }
        }
    }

    /** The host knows only plain NIDs. */
    private HostInterface resolve(NetConfig config) throws LnetException {
        HostInterface found = settings.host().resolve(config);
        return new HostInterface(found.nid().withoutPort(), found.name(), found.speedMbit());
    }

    private Nid addWithTwin(NetConfig config, Collection<NetConfig> later) throws LnetException {
        engine.transfers.requireOpen();
        if (!Fallback.wantsTwin(config)) {
            return open(config).local.nid();
        }
        HostInterface chosen = resolve(config);
        NetConfig twinConfig = takeListedTwin(later, Fallback.twinOf(config, chosen));
        if (config.rdma() == RdmaPolicy.OFF) {
            return openIfAbsent(twinConfig).local.nid();
        }
        OpenInterface rdma;
        try {
            rdma = open(config);
        } catch (LnetException e) {
            if (!Fallback.covers(e)) {
                throw e;
            }
            boolean twinIsOlder = find(Twins.of(chosen.nid())) != null;
            OpenInterface twin = openIfAbsent(twinConfig);
            twin.fallbackCause = e;
            remember(config, chosen);
            if (!twinIsOlder) {
                // Keeps the o2ib NID ahead of its twin, since the first NID is the primary one.
                remember(twinConfig, twin.chosen);
            }
            LOG.warn(
                    "{} cannot start, so only {} is added: {}",
                    chosen.nid(),
                    twin.local.nid(),
                    Finding.of(e).toLine());
            return twin.local.nid();
        }
        try {
            openIfAbsent(twinConfig);
        } catch (LnetException | RuntimeException | Error e) {
            stop(List.of(rdma));
            throw e;
        }
        return rdma.local.nid();
    }

    private NetConfig takeListedTwin(Collection<NetConfig> later, NetConfig twin) throws LnetException {
        for (NetConfig config : later) {
            if (config.net().equals(twin.net())
                    && resolve(config).nid().equals(resolve(twin).nid())) {
                later.remove(config);
                return config;
            }
        }
        return twin;
    }

    private OpenInterface openIfAbsent(NetConfig config) throws LnetException {
        OpenInterface found = find(resolve(config).nid());
        return found != null ? found : open(config);
    }

    private OpenInterface open(NetConfig config) throws LnetException {
        DriverProvider provider = drivers.providerFor(config.net());
        HostInterface chosen = resolve(config);
        Nid nid = ownPort.nidFor(chosen.nid(), config, drivers.settings(), nids.isEmpty() ? null : nids.get(0));
        if (nids.contains(nid)) {
            throw new LnetException(Reason.NET_EXISTS, "this node already has " + nid);
        }
        if (runner.call(() -> !engine.paths.routes.to(nid.net()).isEmpty())) {
            throw new LnetException(Reason.ROUTE_EXISTS, "this node has a route to " + nid.net() + "; delete it first");
        }
        if (running.size() + 1 >= PingInfo.MAX_ENTRIES) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT, "peers accept no more than " + running.size() + " NIDs of one node");
        }
        preflight.checkNodeGuid(chosen);
        Host.Claim claim = nid.isPlain() ? claimIfBindable(chosen) : null;
        OpenInterface added = null;
        try {
            added = new OpenInterface(context, config, chosen, nid, drivers.open(provider), claim);
            start(added);
        } catch (LnetException e) {
            release(nid, added, claim);
            throw preflight.explain(e, chosen, nid);
        } catch (OutOfMemoryError e) {
            HeapReserve.awaitRoom();
            release(nid, added, claim);
            throw new LnetException(Reason.OUT_OF_MEMORY, "cannot add " + nid + ": " + e.getMessage(), e);
        } catch (RuntimeException | Error e) {
            release(nid, added, claim);
            throw e;
        }
        OpenInterface twin = nid.net().isRdma() ? find(Twins.of(nid)) : null;
        if (twin != null) {
            twin.fallbackCause = null;
        }
        remember(config, chosen);
        rails.onChanged(List.of(chosen.nid()));
        String dialOnly = added.dialOnlyReason();
        LOG.atLevel(dialOnly != null && drivers.settings().listen() ? Level.WARN : Level.INFO)
                .log("Added {} on {}{}", nid, chosen.name(), dialOnly == null ? "" : ", dial-only: " + dialOnly);
        return added;
    }

    /** Returns null for an IPv6 address that is tentative. {@link OpenInterface} claims it once it can be bound. */
    private Host.@Nullable Claim claimIfBindable(HostInterface chosen) throws LnetException {
        try {
            return context.claim(chosen);
        } catch (LnetException e) {
            if (e.reason() == Reason.NO_ADDRESS) {
                return null;
            }
            throw e;
        }
    }

    private void start(OpenInterface net) throws LnetException {
        Runnable starter = net.prepare();
        monitor.start();
        runner.run(starter);
        running.add(net);
        publishNids();
    }

    private void publishNids() {
        nids = running.stream().map(each -> each.local.nid()).toList();
    }

    synchronized void remove(Nid nid) throws LnetException {
        engine.transfers.requireOpen();
        if (nid.equals(Nid.LO)) {
            throw new LnetException(Reason.BAD_ARGUMENT, "0@lo cannot be removed");
        }
        OpenInterface net = find(nid);
        if (net != null) {
            stop(List.of(net));
        } else if (forget(nid)) {
            requireNonNull(find(Twins.of(nid))).fallbackCause = null;
        } else {
            throw new LnetException(Reason.NO_SUCH_NET, nid + " is not a NID of this node");
        }
    }

    synchronized void removeAll() {
        stop(List.copyOf(running));
    }

    /** Frees what it can without the loop, which has ended. */
    synchronized void releaseAll() {
        for (OpenInterface net : List.copyOf(running)) {
            net.stopMonitoring();
            running.remove(net);
            publishNids();
            try {
                release(net.local.nid(), net, null);
            } catch (RuntimeException | Error e) {
                net.releaseClaim();
                LOG.warn("Could not release {}", net.local.nid(), e);
            }
        }
        monitor.stop();
    }

    /** Stops them all at once, so that their waits for dead peers overlap. */
    private void stop(List<OpenInterface> nets) {
        if (nets.isEmpty()) {
            return;
        }
        nets.forEach(OpenInterface::stopMonitoring);
        AtomicInteger left = new AtomicInteger(nets.size());
        runner.<Boolean>await(closed -> nets.forEach(net -> engine.remove(net.local, () -> {
            if (left.decrementAndGet() == 0) {
                closed.complete(true);
            }
        })));
        for (OpenInterface net : nets) {
            running.remove(net);
            publishNids();
            release(net.local.nid(), net, null);
            forget(net.local.nid());
            LOG.info("Removed {}", net.local.nid());
        }
        requested.keySet().removeIf(each -> find(each.nid()) == null && find(Twins.of(each.nid())) == null);
        rails.onChanged(nets.stream().map(net -> net.chosen.nid()).toList());
    }

    /** The claim is used only if {@code net} is null. Otherwise that holds the claim. */
    private void release(Nid nid, @Nullable OpenInterface net, Host.@Nullable Claim claim) {
        if (net != null) {
            net.releaseLink();
        }
        int type = nid.net().type();
        if (nids.stream().noneMatch(other -> other.net().type() == type)) {
            drivers.close(type);
        }
        if (running.isEmpty()) {
            monitor.stop();
        }
        if (net != null) {
            net.releaseClaim();
        } else if (claim != null) {
            claim.close();
        }
    }
}

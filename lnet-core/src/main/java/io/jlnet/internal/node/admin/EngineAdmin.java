package io.jlnet.internal.node.admin;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.engine.Paths;
import io.jlnet.internal.protocol.health.HealthMonitor;
import io.jlnet.internal.protocol.peers.ConfiguredPeers;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerCursor;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.PeerState;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.LocalHealth;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.PeerNids;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.internal.protocol.status.RouterStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The {@link Admin} of one engine. It also creates that engine's discovery and health monitor. */
public final class EngineAdmin implements Admin {
    public final Discovery discovery;

    private final Engine engine;
    private final Paths paths;
    private final HealthMonitor monitor;
    private Map<Statistic, Long> atReset = Map.of();

    public EngineAdmin(Engine engine, Duration discoveryTimeout) {
        this.engine = engine;
        this.paths = engine.paths;
        this.discovery = new Discovery(engine, discoveryTimeout);
        this.monitor = new HealthMonitor(engine, discovery);
        engine.observe(discovery);
        paths.observe(monitor);
    }

    @Override
    public long get(Setting setting) {
        return engine.settings.getLong(setting);
    }

    @Override
    public void set(Setting setting, long value) {
        if (!engine.settings.set(setting, value)) {
            return;
        }
        engine.forwarder.applySettings();
        switch (setting) {
            case ROUTING -> {
                monitor.onRoutingSwitched();
                discovery.interfacesChanged();
            }
            case DISCOVERY -> discovery.interfacesChanged();
            // Reschedules the health checks that are due later than the new value allows.
            case HEALTH_SENSITIVITY, MAX_RECOVERY_PING_INTERVAL -> paths.rankAgain();
            case MAX_PEERS, MAX_NIDS_PER_PEER -> discovery.limitChanged();
            case ALIVE_ROUTER_CHECK_INTERVAL, AVOID_ASYM_ROUTER_FAILURE ->
                paths.routes.all().forEach(state -> monitor.check(state.gateway));
            default -> {}
        }
    }

    @Override
    public Map<Statistic, Long> statistics() {
        return engine.statistics.all();
    }

    @Override
    public Map<Statistic, Long> statisticsSinceReset() {
        Map<Statistic, Long> values = new EnumMap<>(statistics());
        values.replaceAll((each, value) -> each.isGauge() ? value : value - atReset.getOrDefault(each, 0L));
        return values;
    }

    @Override
    public void resetStatistics() {
        atReset = statistics();
        engine.statistics.resetPeak();
    }

    @Override
    public LocalHealth localHealth(Nid local, Health health) {
        LocalInterface own = engine.interfaces.find(local);
        int value = own == null ? health.value() : Math.min(own.health, health.value());
        return new LocalHealth(
                new Health(value, health.pings(), health.secondsToPing()),
                paths.rules.netPriority(local, Rule::source),
                paths.rules.nidPriority(local, Rule::source));
    }

    @Override
    public List<PathStatus> pathsFrom(Nid local, List<Nid> peers) {
        return pathsTo(peers)
                .filter(path -> path.local.nid.equals(local))
                .map(path -> PeerSnapshots.of(path, engine))
                .toList();
    }

    private Stream<Peer> known(List<Nid> nids) {
        return nids.stream()
                .flatMap(nid -> Stream.ofNullable(engine.peers.find(nid)))
                .map(PeerInterface::peer)
                .distinct();
    }

    private Stream<Path> pathsTo(List<Nid> peers) {
        return known(peers).flatMap(peer -> Stream.of(paths.ranking.of(peer)));
    }

    @Override
    public void setConnsPerPeer(Predicate<Nid> local, int count) {
        if (count < 1 || count > 127) {
            throw new IllegalArgumentException("conns_per_peer must be 1 to 127, not " + count);
        }
        engine.interfaces.all().stream()
                .filter(each -> local.test(each.nid))
                .forEach(each -> each.setConnsPerPeer(count));
    }

    @Override
    public Optional<Nid> bestOf(List<Nid> nids) {
        return new NidPreference(engine).best(nids);
    }

    @Override
    public Iterator<List<Nid>> peerBatches() {
        PeerCursor cursor = engine.peers.cursor();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return cursor.hasNext();
            }

            @Override
            public List<Nid> next() {
                return cursor.nextPeers(paths.batchSize()).stream()
                        .map(Peer::primaryNid)
                        .toList();
            }
        };
    }

    @Override
    public List<PeerStatus> peers(List<Nid> nids) {
        return known(nids)
                .filter(peer -> !peer.primaryNid().equals(Nid.LO))
                .map(peer -> PeerSnapshots.of(peer, engine))
                .toList();
    }

    @Override
    public List<PeerNids> nidsOf(List<Nid> nids) {
        return known(nids)
                .filter(peer -> !peer.primaryNid().equals(Nid.LO))
                .map(peer -> new PeerNids(
                        peer.interfaces().stream().map(each -> each.nid).toList(),
                        peer.isMultiRail(),
                        peer.isConfigured()))
                .toList();
    }

    @Override
    public PeerTransport transportTo(Nid named) {
        Nid peer = engine.peers.successorOf(named);
        boolean known = engine.peers.find(peer) != null;
        PeerInterface remote = engine.peers.get(peer);
        PeerTransport transport = paths.explainer.transportTo(remote.peer());
        if (!known) {
            engine.peers.forget(remote);
        }
        return transport;
    }

    @Override
    public void addPeer(List<Nid> nids, boolean multiRail) throws LnetException {
        if (nids.isEmpty() || nids.contains(Nid.ANY)) {
            throw new IllegalArgumentException("a peer needs at least one NID, and no wildcard");
        }
        for (Nid nid : nids) {
            requireNotLocal(nid);
        }
        ConfiguredPeers.add(engine.peers, nids, multiRail);
    }

    @Override
    public void lockPeer(Nid primary) {
        ConfiguredPeers.lock(engine.peers, primary);
    }

    @Override
    public void setPeerState(List<Nid> nids, PeerState state) throws LnetException {
        ConfiguredPeers.setState(engine.peers, nids, state);
    }

    private void requireNotLocal(Nid nid) throws LnetException {
        if (engine.interfaces.find(nid) != null) {
            throw new LnetException(Reason.NID_IN_USE, nid + " is a NID of this node");
        }
    }

    @Override
    public void deletePeer(Nid primary, List<Nid> nids) throws LnetException {
        List<PeerInterface> deleted = ConfiguredPeers.toDelete(engine.peers, primary, nids);
        for (PeerInterface remote : deleted) {
            if (paths.routes.gateway(remote.nid) != null) {
                throw new LnetException(Reason.BUSY, remote.nid + " is a gateway; delete its routes first");
            }
        }
        Fault why = new Fault(Reason.CONNECTION_LOST, "the peer was deleted");
        for (PeerInterface remote : deleted) {
            for (Path path : List.copyOf(remote.paths())) {
                paths.giveUp(path, why);
                // Reported here, since the link may report it only after the peer is forgotten.
                engine.liveness.down(path, why);
            }
        }
        deleted.forEach(engine.peers::forget);
    }

    @Override
    public void forgetIfNeverReached(Nid nid) {
        PeerInterface known = engine.peers.find(nid);
        if (known != null && known.wasNeverReached() && paths.routes.gateway(nid) == null) {
            engine.peers.forget(known);
        }
    }

    @Override
    public boolean disconnect(Nid peer) {
        PeerInterface known = engine.peers.find(peer);
        List<Path> connected = known == null
                ? List.of()
                : known.peer().paths().filter(Path::isConnected).toList();
        connected.forEach(path -> paths.giveUp(path, new Fault(Reason.CONNECTION_LOST, "this node disconnected")));
        return !connected.isEmpty();
    }

    @Override
    public void giveUp(Nid local, Nid remote, Fault why) {
        PeerInterface known = engine.peers.find(remote);
        if (known != null) {
            List.copyOf(known.paths()).stream()
                    .filter(path -> path.local.nid.equals(local))
                    .forEach(path -> paths.giveUp(path, why));
        }
    }

    @Override
    public int setHealth(List<Nid> peers, Predicate<Nid> local, Predicate<Nid> remote, int health) {
        checkHealth(health);
        List<Path> chosen = pathsTo(peers)
                .filter(path -> !path.local.nid.equals(Nid.LO))
                .filter(path -> local.test(path.local.nid) && remote.test(path.remote.nid))
                .toList();
        chosen.forEach(path -> path.setHealthByHand(health));
        return chosen.size();
    }

    @Override
    public void setInterfaceHealth(Predicate<Nid> local, int health) {
        checkHealth(health);
        engine.interfaces.all().stream()
                .filter(each -> !each.nid.equals(Nid.LO) && local.test(each.nid))
                .forEach(each -> each.health = health);
        monitor.onInterfaceHealthSet();
    }

    private static void checkHealth(int health) {
        if (health < 0 || health > Path.MAX_HEALTH) {
            throw new IllegalArgumentException("health is 0 to " + Path.MAX_HEALTH + ", not " + health);
        }
    }

    @Override
    public List<RouteStatus> routes() {
        return paths.routes.all().stream()
                .map(state -> new RouteStatus(state.route, state.isSingleHop(), state.trouble()))
                .toList();
    }

    @Override
    public void addRoutes(List<Route> routes) throws LnetException {
        for (Route route : routes) {
            requireAddable(route);
        }
        for (Route route : routes) {
            monitor.check(paths.routes.add(route));
            redialAsPlainNid(route.gateway());
            engine.peers.get(route.gateway()).peer().changed();
        }
    }

    /** A gateway routes nothing for a node that it knows as a client. */
    private void redialAsPlainNid(Nid gateway) {
        if (engine.peers
                .get(gateway)
                .peer()
                .paths()
                .anyMatch(path -> path.local.nid.isClient()
                        && path.isConnected()
                        && path.local.link().knowsPorts(path.remote.nid))) {
            disconnect(gateway);
        }
    }

    private void requireAddable(Route route) throws LnetException {
        if (!route.gateway().isPlain() || engine.interfaces.all().stream().anyMatch(local -> local.nid.port() >= 0)) {
            throw Finding.refusal(
                    Reason.BAD_ARGUMENT,
                    "a routed message cannot name a port, so neither this node nor its gateway may have one",
                    "use nodes without a port across gateways");
        }
        if (engine.interfaces.isOn(route.net())) {
            throw new LnetException(
                    Reason.NET_EXISTS, "this node is on net " + route.net() + " itself, and needs no route to it");
        }
        Net gatewayNet = route.gateway().net();
        if (!engine.interfaces.isOn(gatewayNet)) {
            throw Finding.refusal(
                    Reason.NO_ROUTE,
                    "the gateway " + route.gateway() + " is on net " + gatewayNet
                            + ", where this node has no interface",
                    "add an interface on that net first, or name a NID of the gateway that is on a net of this node");
        }
        requireNotLocal(route.gateway());
        paths.routes.requireNew(route);
    }

    @Override
    public List<Route> deleteRoutes(Predicate<Route> chosen) {
        return paths.routes.removeIf(chosen);
    }

    @Override
    public RouterStatus router() {
        return engine.statistics.router();
    }

    @Override
    public List<Rule> rules() {
        return paths.rules.all();
    }

    @Override
    public void addRule(Rule rule, int index) {
        paths.rules.add(rule, index);
        paths.rankAgain();
    }

    @Override
    public void deleteRule(int index) {
        paths.rules.remove(index);
        paths.rankAgain();
    }

    @Override
    public void setRules(List<Rule> rules) {
        paths.rules.replaceAll(rules);
        paths.rankAgain();
    }

    @Override
    public List<FaultStatus> faults() {
        return engine.faults.status();
    }

    @Override
    public void addFault(FaultRule rule) {
        engine.faults.add(rule);
    }

    @Override
    public int deleteFaults(Predicate<FaultRule> chosen) {
        return engine.faults.removeIf(chosen);
    }

    @Override
    public void resetFaults(Predicate<FaultRule> chosen) {
        engine.faults.reset(chosen);
    }
}

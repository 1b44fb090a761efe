package io.jlnet.internal.protocol.routing;

import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Settings;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's routes, by remote net. */
public final class RouteTable {
    private static final Logger LOG = LoggerFactory.getLogger(RouteTable.class);

    private final Map<Net, List<RouteState>> byNet = new LinkedHashMap<>();
    private final Map<Nid, Gateway> gateways = new LinkedHashMap<>();
    private final Map<Nid, List<RouteState>> byGateway = new HashMap<>();
    private final PeerTable peers;
    private final Settings settings;
    private final PeerLog log;

    public RouteTable(PeerTable peers, Settings settings, PeerLog log) {
        this.peers = peers;
        this.settings = settings;
        this.log = log;
    }

    /** The result must not be changed. */
    public List<RouteState> to(Net net) {
        return byNet.getOrDefault(net, List.of());
    }

    public List<RouteState> all() {
        return byNet.values().stream().flatMap(List::stream).toList();
    }

    public @Nullable Gateway gateway(Nid nid) {
        return gateways.get(nid);
    }

    /** Returns the gateways that are NIDs of a peer. */
    public List<Gateway> gatewaysOf(Peer peer) {
        return gateways.isEmpty()
                ? List.of()
                : peer.interfaces().stream()
                        .flatMap(remote -> Stream.ofNullable(gateways.get(remote.nid)))
                        .toList();
    }

    /** Returns whether a NID belongs to a gateway to a net. */
    public boolean leadsTo(Nid hop, Net net) {
        List<RouteState> routes = to(net);
        for (int i = 0; i < routes.size(); i++) {
            if (peers.isSamePeer(hop, routes.get(i).gateway.nid)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether any net behind a gateway has a live route through another. */
    public boolean hasAlternative(Gateway gateway) {
        return through(gateway).stream()
                .flatMap(own -> to(own.route.net()).stream())
                .anyMatch(other -> other.gateway != gateway && other.trouble() == null);
    }

    public List<RouteState> through(Gateway gateway) {
        return byGateway.getOrDefault(gateway.nid, List.of());
    }

    public void requireNew(Route route) throws LnetException {
        List<RouteState> toNet = to(route.net());
        List<RouteState> throughGateway = byGateway.getOrDefault(route.gateway(), List.of());
        if ((toNet.size() < throughGateway.size() ? toNet : throughGateway)
                .stream()
                        .anyMatch(other -> other.gateway.nid.equals(route.gateway())
                                && other.route.net().equals(route.net()))) {
            throw new LnetException(Reason.ROUTE_EXISTS, "this node already has a " + route);
        }
    }

    public Gateway add(Route route) throws LnetException {
        requireNew(route);
        Gateway gateway = gateways.computeIfAbsent(route.gateway(), this::newGateway);
        RouteState state = new RouteState(route, gateway);
        byNet.computeIfAbsent(route.net(), net -> new ArrayList<>()).add(state);
        byGateway.computeIfAbsent(gateway.nid, nid -> new ArrayList<>()).add(state);
        review(state);
        return gateway;
    }

    private Gateway newGateway(Nid nid) {
        Gateway gateway = new Gateway(nid);
        gateway.unreachableReason =
                settings.isOn(Setting.CHECK_ROUTERS_BEFORE_USE) ? "the gateway has not answered yet" : null;
        return gateway;
    }

    /** Returns the routes that it removed. */
    public List<Route> removeIf(Predicate<Route> chosen) {
        List<Route> removed =
                all().stream().map(state -> state.route).filter(chosen).toList();
        Set<Route> gone = Set.copyOf(removed);
        removeIf(byNet, gone::contains);
        removeIf(byGateway, gone::contains);
        gateways.keySet().retainAll(byGateway.keySet());
        return removed;
    }

    private static void removeIf(Map<?, List<RouteState>> index, Predicate<Route> chosen) {
        index.values().forEach(states -> states.removeIf(state -> chosen.test(state.route)));
        index.values().removeIf(List::isEmpty);
    }

    /** Updates the state of a gateway's routes, and logs each that went up or down. */
    public void review(Gateway gateway) {
        for (RouteState state : through(gateway)) {
            if (review(state)) {
                log.info(LOG, "The {} is {}", state.route, state.trouble() == null ? "up" : "down: " + state.trouble());
            }
        }
    }

    private boolean review(RouteState state) {
        return state.review(peers.get(state.gateway.nid).peer().info, settings.isOn(Setting.AVOID_ASYM_ROUTER_FAILURE));
    }
}

package io.jlnet.internal.ops.config.change;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.PeerNids;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's current or wanted configuration. */
final class State {
    /** A node has at most one route for each of these. */
    record RouteKey(Net net, Nid gateway) {
        RouteKey(Route route) {
            this(route.net(), route.gateway());
        }
    }

    /** Each has its plain NID and its interface's name. */
    final Map<Nid, NetConfig> nets = new LinkedHashMap<>();

    final Map<RouteKey, Route> routes = new LinkedHashMap<>();
    /** The configured peers, by primary NID. */
    final Map<Nid, Config.PeerEntry> peers = new LinkedHashMap<>();

    /** The tcp NIDs for which the host's routing is left alone. */
    final Set<Nid> withoutRouteSetup = new HashSet<>();

    final List<Rule> rules = new ArrayList<>();
    final Map<Setting, Long> settings = new EnumMap<>(Setting.class);

    /** Current state only: for each NID of a discovered peer, all that peer's NIDs. */
    final Map<Nid, List<Nid>> discovered = new HashMap<>();

    /** Wanted state only: the discovered peers to delete, by primary NID. */
    final Set<Nid> discoveredToDelete = new LinkedHashSet<>();

    /** Wanted state only: where the file names each interface. */
    final Map<Nid, FileLocation> locations = new HashMap<>();

    State() {
        Stream.of(Setting.values()).forEach(setting -> settings.put(setting, setting.byDefault));
    }

    static State of(ManagedNode node) {
        State state = new State();
        node.configs()
                .forEach((chosen, config) -> state.nets.put(chosen.nid(), InterfaceMatcher.pinned(config, chosen)));
        for (InterfaceStatus status : node.interfaces()) {
            int connections = status.settings().config().connsPerPeer();
            state.nets.computeIfPresent(
                    status.settings().nid().withoutPort(), (nid, config) -> config.withConnsPerPeer(connections));
        }
        state.nets.replaceAll(
                (nid, config) -> state.nets.containsKey(Twins.of(nid)) ? config : config.withRdma(RdmaPolicy.REQUIRE));
        state.tcpNids().filter(node.rails()::skipsRouteSetup).forEach(state.withoutRouteSetup::add);
        node.inspect(Admin::routes).forEach(status -> state.routes.put(new RouteKey(status.route()), status.route()));
        state.rules.addAll(node.inspect(admin -> {
            state.settings.replaceAll((setting, byDefault) -> admin.get(setting));
            return admin.rules();
        }));
        for (PeerNids peer : node.mapPeerBatches(Admin::nidsOf)) {
            List<Nid> nids = peer.nids();
            if (peer.configured()) {
                state.peers.put(nids.get(0), new Config.PeerEntry(FileLocation.NONE, nids, peer.multiRail(), false));
            } else {
                nids.forEach(nid -> state.discovered.put(nid, nids));
            }
        }
        return state;
    }

    State copy() {
        State copy = new State();
        copy.nets.putAll(nets);
        copy.withoutRouteSetup.addAll(withoutRouteSetup);
        copy.routes.putAll(routes);
        copy.peers.putAll(peers);
        copy.rules.addAll(rules);
        copy.settings.putAll(settings);
        return copy;
    }

    /** Returns its NIDs, including the tcp twins of o2ib interfaces with a fallback. */
    Set<Nid> localNids() {
        Set<Nid> nids = new HashSet<>(nets.keySet());
        nets.forEach((nid, config) -> {
            if (InterfaceMatcher.hasTwin(config)) {
                nids.add(Twins.of(nid));
            }
        });
        return nids;
    }

    /** Returns plain NIDs with the node's port or client id, or else with the port that a file gives it. */
    static Set<Nid> wholeNids(ManagedNode node, Set<Nid> plain, @Nullable Value filePort) {
        List<Nid> own = node.nids();
        int set = node.driverSettings().port();
        int port = set < 0 && filePort != null ? filePort.number() : set;
        return plain.stream()
                .map(nid -> !own.isEmpty() ? nid.withPortOf(own.get(0)) : port < 0 ? nid : nid.withPort(port))
                .collect(Collectors.toSet());
    }

    Stream<Nid> tcpNids() {
        return localNids().stream().filter(nid -> !nid.net().isRdma()).sorted();
    }

    Set<Net> localNets() {
        return localNids().stream().map(Nid::net).collect(Collectors.toSet());
    }

    static boolean same(Config.@Nullable PeerEntry one, Config.PeerEntry other) {
        return one != null
                && one.multiRail() == other.multiRail()
                && Set.copyOf(one.nids()).equals(Set.copyOf(other.nids()));
    }
}

package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a node to a state that has been checked. Only bringing an interface up can still fail, so that comes first: a
 * deleted interface's connections could not be restored.
 */
final class Transition {
    /** Keeps each step of the loop short. */
    private static final int NIDS_PER_BATCH = 64;

    /** A change, and how many NIDs it concerns. */
    private record Work(int nids, Admin.Change change) {}

    private final ManagedNode node;
    private final State wanted;
    private final Warnings warnings;

    /** The node's port, which must outlast a restart of its only interface. */
    private final int port;

    private Transition(ManagedNode node, State wanted, int port, Warnings warnings) {
        this.port = port;
        this.node = node;
        this.wanted = wanted;
        this.warnings = warnings;
    }

    /** Rolls back to the present state if it fails. */
    static void run(ManagedNode node, State present, State wanted, Warnings warnings) throws LnetException {
        int port = node.driverSettings().port();
        try {
            new Transition(node, wanted, port, warnings).from(present);
        } catch (LnetException | IllegalArgumentException e) {
            try {
                new Transition(node, present, port, new Warnings()).from(State.of(node));
            } catch (LnetException | IllegalArgumentException again) {
                warnings.add(
                        FileLocation.NONE,
                        "the node is not as it was before, since undoing failed: " + again.getMessage());
            }
            throw e;
        }
    }

    /** For an o2ib net with a fallback: drops the routes to it if RDMA is up, and those through it if RDMA is not. */
    static void dropRoutesOfFallback(ManagedNode node, State present, State wanted, Warnings warnings) {
        Set<Net> up = node.nids().stream().map(Nid::net).collect(Collectors.toSet());
        Set<Net> fellBack = present.localNets();
        fellBack.removeAll(up);
        up.retainAll(wanted.localNets());
        for (Route route : List.copyOf(wanted.routes.values())) {
            if (up.contains(route.net()) || fellBack.contains(route.gateway().net())) {
                String why = up.contains(route.net()) ? "has started" : "cannot start";
                warnings.add(FileLocation.NONE, "the " + route + " is left out, since RDMA " + why);
                wanted.routes.remove(new State.RouteKey(route));
            }
        }
    }

    private void from(State present) throws LnetException {
        wanted.tcpNids().forEach(nid -> node.rails().skipRouteSetup(nid, wanted.withoutRouteSetup.contains(nid)));
        addInterfaces();
        for (NetConfig config : present.nets.values()) {
            NetConfig changed = wanted.nets.get(config.nid());
            if (changed != null && needsRestart(config, changed)) {
                remove(config);
            }
        }
        addInterfaces();
        for (NetConfig config : present.nets.values()) {
            if (!wanted.nets.containsKey(config.nid())) {
                remove(config);
            }
        }
        // Routes may have gone with the interfaces.
        State now = State.of(node);
        dropRoutesOfFallback(node, now, wanted, warnings);
        changeTables(now);
    }

    /** A running interface can take another number of connections, though not go back to its driver's default. */
    private boolean needsRestart(NetConfig config, NetConfig changed) {
        boolean live = changed.connsPerPeer() > 0
                && node.nids().stream().anyMatch(nid -> nid.withoutPort().equals(config.nid()));
        return !InterfaceMatcher.differences(live ? config.withConnsPerPeer(changed.connsPerPeer()) : config, changed)
                .isEmpty();
    }

    private boolean has(@Nullable Nid nid) {
        return node.configs().keySet().stream().anyMatch(chosen -> chosen.nid().equals(nid));
    }

    private void remove(NetConfig config) throws LnetException {
        if (has(config.nid())) {
            node.removeNet(requireNonNull(config.nid()));
        }
    }

    private void addInterfaces() throws LnetException {
        for (Map.Entry<Nid, NetConfig> entry : wanted.nets.entrySet()) {
            if (has(entry.getKey())) {
                continue;
            }
            NetConfig twin =
                    InterfaceMatcher.hasTwin(entry.getValue()) ? wanted.nets.get(Twins.of(entry.getKey())) : null;
            Set<Net> nets = InterfaceMatcher.netsOf(entry.getValue());
            node.administer(admin -> admin.deleteRoutes(route -> nets.contains(route.net())));
            try {
                NetConfig config = withPort(entry.getKey(), entry.getValue());
                node.addNets(twin == null ? List.of(config) : List.of(config, twin));
            } catch (LnetException e) {
                throw wanted.locations
                        .getOrDefault(entry.getKey(), FileLocation.NONE)
                        .wrap(e);
            }
        }
    }

    private NetConfig withPort(Nid nid, NetConfig config) {
        return port <= 0 || port == node.driverSettings().port()
                ? config
                : InterfaceMatcher.pinned(
                        config, new HostInterface(nid.withPort(port), requireNonNull(config.interfaceName()), 0));
    }

    private void changeTables(State now) throws LnetException {
        List<Work> peerChanges = new ArrayList<>();
        Set<Nid> deleted = new HashSet<>();
        now.peers.forEach((primary, peer) -> {
            Config.PeerEntry kept = wanted.peers.get(primary);
            List<Nid> gone = peer.nids().stream()
                    .filter(nid -> kept == null || !kept.nids().contains(nid))
                    .toList();
            if (!gone.isEmpty()) {
                deleted.addAll(gone);
                peerChanges.add(new Work(peer.nids().size(), admin -> admin.deletePeer(primary, gone)));
            }
        });
        wanted.discoveredToDelete.stream()
                .filter(now.discovered::containsKey)
                .forEach(primary -> peerChanges.add(new Work(1, admin -> admin.deletePeer(primary, List.of()))));
        wanted.peers.forEach((primary, peer) -> {
            if (!State.same(now.peers.get(primary), peer)) {
                peerChanges.add(new Work(peer.nids().size(), admin -> admin.addPeer(peer.nids(), peer.multiRail())));
            }
        });
        // A gateway's peer cannot be deleted while routes use it.
        Predicate<Route> stays = route -> route.equals(wanted.routes.get(new State.RouteKey(route)))
                && route.equals(now.routes.get(new State.RouteKey(route)))
                && !deleted.contains(route.gateway());
        node.administer(admin -> {
            wanted.settings.forEach(admin::set);
            wanted.nets.forEach((nid, config) -> {
                if (config.connsPerPeer() > 0) {
                    admin.setConnsPerPeer(own -> own.withoutPort().equals(nid), config.connsPerPeer());
                }
            });
        });
        Set<Route> stale = now.routes.values().stream().filter(stays.negate()).collect(Collectors.toSet());
        if (!stale.isEmpty()) {
            node.administer(admin -> admin.deleteRoutes(stale::contains));
        }
        if (!now.rules.equals(wanted.rules)) {
            Rules rules = new Rules();
            wanted.rules.forEach(rule -> rules.add(rule, -1));
            node.administer(admin -> admin.setRules(rules.all()));
        }
        inBatches(peerChanges);
        inBatches(wanted.routes.values().stream()
                .filter(stays.negate())
                .map(route -> new Work(1, admin -> admin.addRoute(route)))
                .toList());
    }

    private void inBatches(List<Work> changes) throws LnetException {
        for (int from = 0, to = 0; from < changes.size(); from = to) {
            for (int nids = 0; nids < NIDS_PER_BATCH && to < changes.size(); to++) {
                nids += changes.get(to).nids();
            }
            List<Work> some = changes.subList(from, to);
            node.administer(admin -> {
                for (Work work : some) {
                    work.change().apply(admin);
                }
            });
        }
    }
}

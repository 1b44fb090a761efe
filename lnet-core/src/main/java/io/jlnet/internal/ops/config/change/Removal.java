package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Computes the state that results from deleting a file's entries. A missing entry is a warning. Changes no node. */
final class Removal {
    private final InterfaceResolver resolver;
    private final State present;
    private final State wanted;
    private final Warnings warnings;

    Removal(Host host, State present, Warnings warnings) throws LnetException {
        this.resolver = new InterfaceResolver(host, present, warnings);
        this.present = present;
        this.wanted = present.copy();
        this.warnings = warnings;
    }

    State without(Config config) throws LnetException {
        for (Config.Interface entry : config.interfaces) {
            removeInterface(entry);
        }
        config.routes.forEach(this::removeRoute);
        Set<Net> nets = wanted.localNets();
        wanted.routes.keySet().removeIf(key -> !nets.contains(key.gateway().net()));
        Set<Nid> gateways =
                wanted.routes.keySet().stream().map(State.RouteKey::gateway).collect(Collectors.toSet());
        for (Config.PeerEntry peer : config.peers.values()) {
            removePeer(peer, gateways);
        }
        config.rules.forEach(this::removeRule);
        return wanted;
    }

    private void removeInterface(Config.Interface entry) throws LnetException {
        List<NetConfig> named = named(entry);
        if (entry.name() != null && !named(entry.with(entry.name(), null)).isEmpty()) {
            if (entry.ambiguity() != null || (named.isEmpty() && resolver.isForeign(entry))) {
                named = named(
                        entry.with(entry.name(), resolver.onlyAddress(entry).nid()));
            }
        }
        if (entry.isDefault() && entry.ambiguity() != null && !named.isEmpty()) {
            List<Config.Interface> byDefault = resolver.expandDefault(entry);
            if (named.size() > 1 || !InterfaceMatcher.names(byDefault.get(0), named.get(0))) {
                throw entry.location().error(entry.ambiguity() + "; to delete the whole net, name the net alone");
            }
        }
        if (named.isEmpty()) {
            missing(entry.location(), "such interface on " + entry.net());
        }
        for (NetConfig config : named) {
            Nid nid = requireNonNull(config.nid());
            wanted.nets.remove(nid);
            if (InterfaceMatcher.hasTwin(config) && entry.tuning().containsKey(Tunable.FALLBACK)) {
                wanted.nets.remove(Twins.of(nid));
            }
        }
    }

    private List<NetConfig> named(Config.Interface entry) {
        return present.nets.values().stream()
                .filter(config -> InterfaceMatcher.names(entry, config))
                .toList();
    }

    private void removeRoute(Config.RouteEntry entry) {
        Route route = entry.route();
        boolean found = route != null
                ? wanted.routes.remove(new State.RouteKey(route)) != null
                : wanted.routes.keySet().removeIf(key -> key.net().equals(entry.net()));
        if (!found && !entry.siteWide()) {
            missing(entry.location(), route != null ? route.toString() : "route to " + entry.net());
        }
    }

    private void removePeer(Config.PeerEntry entry, Set<Nid> gateways) throws LnetException {
        Nid primary = entry.nids().get(0);
        Config.PeerEntry configured = wanted.peers.get(primary);
        List<Nid> known = configured != null ? configured.nids() : present.discovered.getOrDefault(primary, List.of());
        if (known.isEmpty() || !known.get(0).equals(primary)) {
            missing(entry.location(), "peer whose primary NID is " + primary);
            return;
        }
        if (configured == null && entry.othersOnly()) {
            throw entry.location()
                    .refusal(
                            Reason.BAD_ARGUMENT,
                            "the peer " + primary + " was discovered, and so can only be deleted with all its NIDs");
        }
        List<Nid> deleted =
                entry.othersOnly() ? entry.nids().subList(1, entry.nids().size()) : known;
        for (Nid nid : deleted) {
            if (gateways.contains(nid)) {
                throw entry.location().refusal(Reason.BUSY, nid + " is a gateway; delete its routes too");
            }
        }
        List<Nid> left = known.stream().filter(nid -> !deleted.contains(nid)).toList();
        if (configured == null) {
            wanted.discoveredToDelete.add(primary);
        } else if (left.isEmpty()) {
            wanted.peers.remove(primary);
        } else {
            wanted.peers.put(primary, new Config.PeerEntry(entry.location(), left, configured.multiRail(), false));
        }
    }

    private void removeRule(Config.RuleEntry entry) {
        boolean indexed = entry.index() >= 0 && entry.index() < present.rules.size();
        Rule rule = entry.rule() == null && indexed ? present.rules.get(entry.index()) : entry.rule();
        if (!wanted.rules.remove(rule)) {
            missing(entry.location(), "such rule");
        }
    }

    private void missing(FileLocation location, String what) {
        warnings.add(location, "this node has no " + what);
    }
}

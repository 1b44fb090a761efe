package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Computes the state that results from adding a file, and refuses whatever the node would refuse. Changes no node. */
final class Addition {
    private static final String USE_APPLY = "; 'jlnetctl apply' or Node.apply changes it";

    private final ManagedNode node;
    private final State present;
    private final State wanted;
    private final boolean applying;
    private final Warnings warnings;

    /** {@code base} is the state to add to. For {@code apply} it lacks the sections that the file replaces. */
    Addition(ManagedNode node, State present, State base, boolean applying, Warnings warnings) {
        this.applying = applying;
        this.node = node;
        this.present = present;
        this.wanted = base;
        this.warnings = warnings;
    }

    State with(Config config, UnaryOperator<NetConfig> tuning) throws LnetException {
        config.requireComplete();
        if (config.unmatched != null && config.interfaces.isEmpty()) {
            throw config.unmatched.refusal(Reason.NO_ADDRESS, "the ip2nets rules give this host no net");
        }
        config.unusedDefaults().forEach((driver, options) -> {
            if (!DriverDefaults.get(node).of(driver).entrySet().containsAll(options.entrySet())) {
                options.values().forEach(warnings::noEffect);
            }
        });
        Configurer.requireDrivers(node, config);
        InterfaceResolver resolver = new InterfaceResolver(node.host(), present, warnings);
        for (Config.Interface entry : config.interfaces) {
            for (Config.Interface expanded : resolver.expandDefault(entry)) {
                addInterface(expanded, resolver.resolve(expanded, applying), tuning);
            }
        }
        keepTwins();
        if (node.rails().skipsAllRouteSetup()) {
            wanted.tcpNids().forEach(wanted.withoutRouteSetup::add);
        }
        wanted.settings.putAll(config.settings);
        Set<Nid> nids = wanted.localNids();
        Set<Net> nets = wanted.localNets();
        // A route cannot outlast the net of its gateway.
        wanted.routes.keySet().removeIf(key -> !nets.contains(key.gateway().net()));
        for (Config.RouteEntry entry : config.routes) {
            Route route = requireNonNull(entry.route());
            if (!entry.siteWide() || concernsThisHost(entry.location(), route, nids, nets)) {
                addRoute(entry.location(), route, nids, nets);
            } else if (nids.contains(route.gateway()) && !config.settings.containsKey(Setting.ROUTING)) {
                // As in the kernel, a host that finds itself among the gateways is a router.
                wanted.settings.put(Setting.ROUTING, 1L);
            }
        }
        addPeers(config.peers.values(), State.wholeNids(node, nids, config.startOptions.get(StartOption.PORT)));
        addRules(config.rules);
        return wanted;
    }

    private void addInterface(Config.Interface entry, HostInterface chosen, UnaryOperator<NetConfig> tuning)
            throws LnetException {
        NetConfig earlier = wanted.nets.get(chosen.nid());
        NetConfig base = earlier != null
                ? earlier
                : DriverDefaults.get(node).tune(NetConfig.of(chosen.nid()).withInterface(chosen.name()));
        NetConfig config = tuning.apply(Tunable.setAll(base, entry.tuning()));
        for (Tunable tunable : List.of(Tunable.CONNS_PER_PEER, Tunable.IO_THREADS)) {
            config = keepDefault(tunable, config, chosen.nid());
        }
        if (earlier != null && !InterfaceMatcher.differences(earlier, config).isEmpty()) {
            FileLocation first = wanted.locations.get(chosen.nid());
            String differences = String.join(", ", InterfaceMatcher.differences(earlier, config));
            throw entry.location()
                    .refusal(
                            Reason.NET_EXISTS,
                            first == null
                                    ? "this node has " + chosen.nid() + " with other tunables (" + differences + ")"
                                            + USE_APPLY
                                    : chosen.nid() + " is at " + first + " with other tunables (" + differences + ")");
        }
        Set<Net> nets = InterfaceMatcher.netsOf(config);
        for (Route route : wanted.routes.values()) {
            if (earlier == null && !present.nets.containsKey(chosen.nid()) && nets.contains(route.net())) {
                throw entry.location().refusal(Reason.ROUTE_EXISTS, "this node has a " + route + "; delete it first");
            }
        }
        wanted.nets.put(chosen.nid(), config);
        Value skip = entry.tuning().get(Tunable.SKIP_MR_ROUTE_SETUP);
        if (skip != null && skip.isOn()) {
            wanted.withoutRouteSetup.add(config.net().isRdma() ? Twins.of(chosen.nid()) : chosen.nid());
        }
        wanted.locations.putIfAbsent(chosen.nid(), entry.location());
    }

    /** A file that states what a running interface's default became, as {@code net show} does, asks for no change. */
    private NetConfig keepDefault(Tunable tunable, NetConfig config, Nid nid) {
        NetConfig running = present.nets.get(nid);
        if (running == null || !tunable.isDefaultIn(running)) {
            return config;
        }
        boolean same = node.interfaces().stream()
                .filter(status -> status.settings().nid().withoutPort().equals(nid))
                .anyMatch(status -> Objects.equals(status.driverTunables().get(tunable.key()), tunable.of(config)));
        return same
                ? tunable.set(config, new Value(FileLocation.NONE, tunable.key(), String.valueOf(tunable.of(running))))
                : config;
    }

    private void keepTwins() {
        Set<Nid> implied = wanted.localNids();
        present.nets.forEach((nid, config) -> {
            if (implied.contains(nid)) {
                wanted.nets.putIfAbsent(nid, config);
            }
        });
    }

    private boolean concernsThisHost(FileLocation location, Route route, Set<Nid> nids, Set<Net> nets) {
        boolean remote = !nets.contains(route.net()) && !nids.contains(route.gateway());
        if (remote && !nets.contains(route.gateway().net())) {
            warnings.add(location, "routes through " + route.gateway().net() + " are left out: this node is not on it");
            return false;
        }
        return remote;
    }

    private void addRoute(FileLocation location, Route route, Set<Nid> nids, Set<Net> nets) throws LnetException {
        if (nets.contains(route.net()) && !mayFallBack(route.net())) {
            throw location.refusal(
                    Reason.NET_EXISTS, "this node is on net " + route.net() + " itself, and needs no route to it");
        }
        if (!nets.contains(route.gateway().net())) {
            throw Finding.refusal(
                    Reason.NO_ROUTE,
                    location.prefix("the gateway " + route.gateway() + " is on a net where this node has no interface"),
                    "give the file an interface on that net, or name a NID of the gateway that is on a net of this node");
        }
        if (!route.gateway().isPlain()) {
            throw location.error(
                    "a routed message cannot name a port, so the gateway " + route.gateway() + " may not have one");
        }
        if (nids.contains(route.gateway())) {
            throw location.refusal(Reason.NID_IN_USE, "the gateway " + route.gateway() + " is a NID of this node");
        }
        Route earlier = wanted.routes.put(new State.RouteKey(route), route);
        if (earlier != null && !earlier.equals(route)) {
            throw location.refusal(
                    Reason.ROUTE_EXISTS, "this node has the " + route + " with another hop or priority" + USE_APPLY);
        }
    }

    private boolean mayFallBack(Net net) {
        return net.isRdma()
                && wanted.nets.values().stream()
                        .allMatch(each -> !each.net().equals(net) || InterfaceMatcher.hasTwin(each));
    }

    private void addPeers(Collection<Config.PeerEntry> peers, Set<Nid> own) throws LnetException {
        Map<Nid, Nid> primaries = new HashMap<>();
        wanted.peers.forEach((primary, peer) -> peer.nids().forEach(nid -> primaries.put(nid, primary)));
        for (Config.PeerEntry peer : peers) {
            Nid primary = peer.nids().get(0);
            if (peer.nids().stream().anyMatch(own::contains)) {
                // The kernel lists itself after a ping of itself, and a site's list of peers has every host.
                warnings.add(peer.location(), "the peer " + primary + " is left out: it is this node");
                continue;
            }
            for (Nid nid : peer.nids()) {
                List<Nid> found = present.discovered.getOrDefault(nid, List.of());
                Nid holder = primaries.getOrDefault(
                        nid, found.size() > 1 && !found.contains(primary) ? found.get(0) : primary);
                if (!holder.equals(primary)) {
                    throw peer.location().refusal(Reason.NID_IN_USE, nid + " belongs to the peer " + holder);
                }
            }
            wanted.peers.merge(primary, peer, Addition::joined);
        }
    }

    private static Config.PeerEntry joined(Config.PeerEntry earlier, Config.PeerEntry later) {
        List<Nid> all = Stream.concat(earlier.nids().stream(), later.nids().stream())
                .distinct()
                .toList();
        if (all.size() >= PingInfo.MAX_ENTRIES || (all.size() > 1 && !later.multiRail())) {
            throw later.location()
                    .error("with the NIDs that it has on this node, the peer " + all.get(0) + " would have too many");
        }
        return new Config.PeerEntry(later.location(), all, later.multiRail(), false);
    }

    private void addRules(List<Config.RuleEntry> entries) {
        Rules rules = new Rules();
        wanted.rules.forEach(rule -> rules.add(rule, -1));
        for (Config.RuleEntry entry : entries) {
            Rule rule = requireNonNull(entry.rule());
            if (!rules.all().contains(rule)) {
                entry.location().check(() -> {
                    rules.add(rule, entry.index());
                    return rule;
                });
            }
        }
        wanted.rules.clear();
        wanted.rules.addAll(rules.all());
    }
}

package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Exports a node's configuration, such that a node that imports it gives the same export. */
public final class Export {
    /** The tunables that lnetctl always prints. Others are printed if they are not at their defaults. */
    private static final Set<Tunable> USUAL = EnumSet.range(Tunable.PEER_TIMEOUT, Tunable.CREDITS);

    private Export() {}

    /** A backup leaves out the NIDs that the interfaces' names imply, and so fits other hosts too. */
    public static Config of(ManagedNode node, boolean backup) {
        State state;
        synchronized (node) {
            state = State.of(node);
        }
        Config config = new Config();
        for (NetConfig net : inOrder(List.copyOf(state.nets.values()))) {
            Map<Tunable, Value> tuning = InterfaceMatcher.tuningOf(net);
            Set<Tunable> preset = DriverDefaults.get(node).of(net.net()).keySet();
            tuning.keySet()
                    .removeIf(tunable ->
                            !USUAL.contains(tunable) && !preset.contains(tunable) && tunable.isDefaultIn(net));
            if (state.withoutRouteSetup.contains(net.nid())) {
                tuning.put(Tunable.SKIP_MR_ROUTE_SETUP, Tunable.SKIP_MR_ROUTE_SETUP.on());
            }
            Nid nid = backup && isImplied(net, node.host()) ? null : net.nid();
            config.interfaces.add(new Config.Interface(FileLocation.NONE, net.net(), net.interfaceName(), nid, tuning));
        }
        // A peer's NID that the node has taken since is of no use, and could not be imported.
        state.routes.keySet().removeIf(key -> state.nets.containsKey(key.gateway()));
        DriverSettings access = node.driverSettings();
        Set<Nid> own = State.wholeNids(node, state.nets.keySet(), null);
        // A client's id ends with its process.
        state.peers
                .values()
                .removeIf(peer -> peer.nids().stream().anyMatch(nid -> nid.isClient() || own.contains(nid)));
        List<Route> routes = new ArrayList<>(state.routes.values());
        routes.sort(Comparator.comparing((Route route) -> route.net().type())
                .thenComparing(route -> route.net().number())
                .thenComparing(Route::gateway));
        for (Route route : routes) {
            config.routes.add(new Config.RouteEntry(FileLocation.NONE, route.net(), route, null, false));
        }
        config.peers.putAll(new TreeMap<>(state.peers));
        state.rules.forEach(
                rule -> config.rules.add(new Config.RuleEntry(FileLocation.NONE, config.rules.size(), rule)));
        config.settings.putAll(state.settings);
        config.settings
                .entrySet()
                .removeIf(each -> !Config.GLOBAL.contains(each.getKey())
                        && each.getValue() == each.getKey().byDefault
                        && each.getValue() == DriverDefaults.get(node).of(each.getKey()));
        // Older versions of lnetctl do not know this one.
        if (DriverDefaults.get(node).of(Setting.MAX_RECOVERY_PING_INTERVAL)
                == Setting.MAX_RECOVERY_PING_INTERVAL.byDefault) {
            config.settings.remove(Setting.MAX_RECOVERY_PING_INTERVAL, Setting.MAX_RECOVERY_PING_INTERVAL.byDefault);
        }
        config.wholeNode = true;
        config.startOptionsUnderRouting = true;
        for (StartOption option : StartOption.values()) {
            // A default that overrides a module option has to be exported too.
            if (!option.isDefaultIn(access)
                    || DriverDefaults.get(node).startOptions().containsKey(option)) {
                config.startOptions.put(option, option.value(option.of(access)));
            }
        }
        return config;
    }

    /**
     * A tcp twin starts right after its o2ib interface, whatever the file's order. So with twins, all interfaces but
     * the first are sorted by NID.
     */
    private static List<NetConfig> inOrder(List<NetConfig> nets) {
        if (nets.stream().noneMatch(InterfaceMatcher::hasTwin)) {
            return nets;
        }
        return Stream.concat(
                        nets.stream().limit(1),
                        nets.stream().skip(1).sorted(Comparator.comparing(net -> requireNonNull(net.nid()))))
                .toList();
    }

    private static boolean isImplied(NetConfig net, Host host) {
        try {
            return host.addresses(net.net()).stream()
                    .filter(each -> each.name().equals(net.interfaceName())
                            && !each.nid().isLarge())
                    .limit(1)
                    .anyMatch(each -> each.nid().equals(net.nid()));
        } catch (LnetException e) {
            return false;
        }
    }
}

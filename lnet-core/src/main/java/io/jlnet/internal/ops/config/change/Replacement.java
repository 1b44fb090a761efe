package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code apply} may delete: only what the file has a section for, and nothing because of an entry left out. */
final class Replacement {
    private Replacement() {}

    /** Returns the present state without what the file's sections replace. */
    static State base(State present, Config config, DriverDefaults defaults) {
        Set<String> sections = config.replacedSections();
        State base = present.copy();
        if (sections.contains("net") || sections.contains("ip2nets")) {
            base.nets.clear();
            base.withoutRouteSetup.clear();
        }
        if (sections.contains("route")) {
            base.routes.clear();
        }
        if (sections.contains("peer")) {
            base.peers.clear();
        }
        if (sections.contains("udsp")) {
            base.rules.clear();
        }
        base.settings.replaceAll(
                (setting, value) -> sections.contains(sectionOf(setting)) ? defaults.of(setting) : value);
        return base;
    }

    private static String sectionOf(Setting setting) {
        return Config.GLOBAL.contains(setting) ? "global" : Config.BUFFERS.contains(setting) ? "buffers" : "routing";
    }

    /**
     * An entry that does not match this host may be for other hosts. But if skipping it would delete an interface or a
     * route of the same net, it may be a typo, so this throws.
     */
    static void requireNoLossByTypo(Config config, State present, State wanted) throws LnetException {
        Stream<Config.Interface> blank =
                config.interfaces.stream().filter(entry -> entry.isDefault() && entry.ambiguity() != null);
        for (Config.Interface absent :
                Stream.concat(config.absentInterfaces.stream(), blank).toList()) {
            String why = absent.isDefault()
                    ? absent.ambiguity()
                    : "this host has no interface '" + absent.name() + "' with an address";
            for (Nid nid : present.nets.keySet()) {
                if (nid.net().equals(absent.net()) && !wanted.nets.containsKey(nid)) {
                    throw absent.location()
                            .refusal(
                                    Reason.NO_SUCH_INTERFACE,
                                    why + ", and " + nid
                                            + " would be deleted. Correct the name, or first delete it with"
                                            + " 'jlnetctl net del' or Node.removeNet");
                }
            }
        }
        Set<Net> nets = wanted.localNets();
        List<Route> deleted = present.routes.values().stream()
                .filter(route -> nets.contains(route.gateway().net()) && !nets.contains(route.net()))
                .filter(route -> !wanted.routes.containsKey(new State.RouteKey(route)))
                .toList();
        Set<Net> reached =
                wanted.routes.keySet().stream().map(State.RouteKey::net).collect(Collectors.toSet());
        for (Config.RouteEntry entry : config.routes) {
            Nid gateway = requireNonNull(entry.route()).gateway();
            for (Route route : nets.contains(gateway.net()) ? List.<Route>of() : deleted) {
                if (route.net().equals(entry.net())
                        && (!reached.contains(route.net())
                                || Arrays.equals(route.gateway().address(), gateway.address()))) {
                    throw entry.location()
                            .refusal(
                                    Reason.NO_ROUTE,
                                    "the gateway " + gateway + " is on a net where this node has no interface, and the "
                                            + route + " would be deleted. Correct the net, or first delete it with"
                                            + " 'jlnetctl route del' or Topology.removeRoute");
                }
            }
        }
    }
}

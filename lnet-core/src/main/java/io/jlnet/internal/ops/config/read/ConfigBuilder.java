package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.HostAddresses;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Config} in the making: the rules that hold for every kind of file. */
final class ConfigBuilder {
    private record InterfaceKey(
            Net net, @Nullable String name, @Nullable Nid nid) {}

    private record RouteKey(Net net, @Nullable Nid gateway) {}

    final Config config = new Config();
    final Host host;
    final Warnings warnings;

    private final Map<InterfaceKey, Config.Interface> interfaces = new LinkedHashMap<>();
    private final Map<RouteKey, Config.RouteEntry> routes = new LinkedHashMap<>();
    private final Map<Nid, Config.PeerEntry> peerByNid = new HashMap<>();
    // Repeats count too, since they cost time.
    private int interfacesRead;
    private int routesRead;
    private int peerNidsRead;
    private final Collection<HostInterface> configured;
    private @Nullable HostAddresses addresses;

    /** The interface of an o2ib net that module options give none. */
    @Nullable
    String rdmaDefault;

    /** The first unknown section or option of lnet, which may have been meant to name the nets. */
    FileLocation.@Nullable Flaw unknownNets;

    ConfigBuilder(Host host, Collection<HostInterface> configured, Warnings warnings) {
        this.configured = configured;
        this.host = host;
        this.warnings = warnings;
    }

    HostAddresses addresses(FileLocation place) {
        if (addresses == null) {
            try {
                addresses = new HostAddresses(host, configured);
            } catch (LnetException e) {
                throw place.flaw(String.valueOf(e.getMessage()));
            }
        }
        return addresses;
    }

    /** Names do have capitals, as in {@code enP1s0}; so the host's spelling counts, and failing that the file's. */
    String interfaceName(FileLocation place, String written) {
        List<String> alike = addresses(place).all().stream()
                .map(HostInterface::name)
                .filter(written::equalsIgnoreCase)
                .toList();
        if (!alike.isEmpty()) {
            return alike.contains(written) ? written : alike.get(0);
        }
        return written.equals(written.toUpperCase(Locale.ROOT)) ? written.toLowerCase(Locale.ROOT) : written;
    }

    void addInterface(
            FileLocation place, Net net, @Nullable String name, @Nullable Nid nid, Map<Tunable, Value> tuning) {
        addInterface(new Config.Interface(place, net, name, nid, tuning));
    }

    void addInterface(FileLocation place, Networks.Item item) {
        String name = item.interfaceName() == null && item.net().isRdma() ? rdmaDefault : item.interfaceName();
        addInterface(place, item.net(), name, null, withPartitions(Map.of(), place, item));
    }

    void addInterface(Config.Interface entry) {
        Bounds.require(entry.place(), ++interfacesRead, Bounds.INTERFACES, "interfaces");
        String name = entry.name() == null ? null : interfaceName(entry.place(), entry.name());
        InterfaceKey key = new InterfaceKey(entry.net(), name, entry.nid());
        Config.Interface earlier = interfaces.getOrDefault(key, entry);
        Map<Tunable, Value> tuning = new EnumMap<>(Tunable.class);
        tuning.putAll(earlier.tuning());
        tuning.putAll(entry.tuning());
        String doubt = entry.doubt() != null ? entry.doubt() : earlier.doubt();
        interfaces.put(key, new Config.Interface(earlier.place(), entry.net(), name, entry.nid(), tuning, doubt));
    }

    static Map<Tunable, Value> withPartitions(Map<Tunable, Value> tuning, FileLocation place, Networks.Item item) {
        Map<Tunable, Value> all = new EnumMap<>(Tunable.class);
        all.putAll(tuning);
        if (item.partitions() != null) {
            all.put(Tunable.CPT, new Value(place, Tunable.CPT.key(), item.partitions()));
        }
        return all;
    }

    void mayHaveNamedNets(FileLocation place, String word) {
        if (unknownNets == null) {
            unknownNets = Warnings.listensElsewhere(place, "'" + word + "' is unknown, and no net is named");
        }
    }

    boolean hasInterfaces() {
        return !interfaces.isEmpty();
    }

    Map<Tunable, Value> defaultsOf(Net driver) {
        return config.defaults.computeIfAbsent(Config.driverOf(driver), net -> new EnumMap<>(Tunable.class));
    }

    static List<Nid> nids(Value list) {
        return list.parse(text -> NidList.resolve(text).expand(Bounds.RANGE));
    }

    static List<Route> routes(Net net, Value gateways, int hops, int priority) {
        return gateways.place()
                .check(() -> nids(gateways).stream()
                        .map(gateway -> new Route(net, gateway, hops, priority))
                        .toList());
    }

    void addRoute(Config.RouteEntry entry) {
        Bounds.require(entry.place(), ++routesRead, Bounds.ROUTES, "routes");
        Route route = entry.route();
        Config.RouteEntry earlier =
                routes.put(new RouteKey(entry.net(), route == null ? null : route.gateway()), entry);
        if (earlier != null && !Objects.equals(earlier.route(), route)) {
            warnings.add(entry.place(), "the " + route + " replaces that at " + earlier.place());
        }
    }

    List<Nid> peerNids(Value list) {
        List<Nid> nids = nids(list);
        peerNidsRead += nids.size();
        Bounds.require(list.place(), peerNidsRead, Bounds.PEER_NIDS, "NIDs of peers");
        return nids;
    }

    void addPeer(FileLocation place, List<Nid> nids, boolean multiRail) {
        Nid primary = nids.get(0);
        Config.PeerEntry earlier = config.peers.get(primary);
        List<Nid> all = Stream.concat(earlier == null ? Stream.of() : earlier.nids().stream(), nids.stream())
                .distinct()
                .toList();
        Bounds.require(place, all.size(), PingInfo.MAX_ENTRIES - 1, "NIDs of one peer");
        if (all.size() > 1 && !multiRail) {
            throw place.flaw("the peer " + primary + " is not Multi-Rail, and so can have one NID only");
        }
        Config.PeerEntry peer =
                new Config.PeerEntry(place, all, multiRail, nids.size() > 1 && nids.lastIndexOf(primary) == 0);
        config.peers.put(primary, peer);
        for (Nid nid : nids) {
            Config.PeerEntry other = peerByNid.put(nid, peer);
            if (other != null && !other.nids().get(0).equals(primary)) {
                throw place.flaw(nid + " belongs to the peer " + other.nids().get(0) + " at " + other.place());
            }
        }
    }

    void set(Setting setting, Value value) {
        long number = setting.max > Integer.MAX_VALUE ? value.largeNumber() : value.number();
        boolean buffers = Config.BUFFERS.contains(setting);
        // To the kernel, a count of buffers is left as it is by -1, and is the default at 0.
        if (!buffers || number != -1) {
            config.settings.put(
                    setting,
                    buffers && number == 0 ? setting.byDefault : value.place().check(() -> setting.check(number)));
        }
    }

    void set(InertSetting setting, Value value) {
        value.place().check(() -> setting.check(value.number()));
        config.inertSettings.put(setting, value.number());
        if (value.number() != setting.shown) {
            warnings.noEffect(value);
        }
    }

    void set(StartOption option, Value value) {
        config.startOptions.put(option, value.with(option.read(value)));
    }

    Config finish() {
        config.routes.addAll(routes.values());
        for (Config.Interface entry : interfaces.values()) {
            config.defaults.getOrDefault(Config.driverOf(entry.net()), Map.of()).forEach(entry.tuning()::putIfAbsent);
            if (config.skipsRouteSetup
                    && (!entry.net().isRdma() || entry.tuning().containsKey(Tunable.FALLBACK))) {
                entry.tuning().put(Tunable.SKIP_MR_ROUTE_SETUP, Tunable.SKIP_MR_ROUTE_SETUP.on());
            }
            Tuning.settle(entry.net(), entry.tuning(), warnings);
            config.interfaces.add(entry);
        }
        config.defaults.forEach((driver, tuning) -> Tuning.settle(driver, tuning, warnings));
        config.defaults.values().removeIf(Map::isEmpty);
        return config;
    }
}

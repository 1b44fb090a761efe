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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Config}, with the checks that apply to every kind of file. */
final class ConfigBuilder {
    private record InterfaceKey(
            Net net, @Nullable String name, @Nullable Nid nid) {}

    private record RouteKey(Net net, @Nullable Nid gateway) {}

    /** An address or a range without a letter, a hexadecimal number, or IPv6. */
    private static final Pattern NUMERIC =
            Pattern.compile("[^a-zA-Z]*+|0x\\p{XDigit}++|\\[?(?:[\\p{XDigit}.]*+:){2}[\\p{XDigit}:.\\]/]*+");

    /** False for another host's files. */
    boolean looksUpNames = true;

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

    /** The {@code ipif_name} option: the interface of an o2ib net that names none. */
    @Nullable
    String rdmaDefault;

    /** The first unknown section or option of lnet, which may have been meant to name the nets. */
    FileLocation.@Nullable BadFileException unknownNets;

    ConfigBuilder(Host host, Collection<HostInterface> configured, Warnings warnings) {
        this.configured = configured;
        this.host = host;
        this.warnings = warnings;
    }

    HostAddresses addresses(FileLocation location) {
        if (addresses == null) {
            try {
                addresses = new HostAddresses(host, configured);
            } catch (LnetException e) {
                throw location.error(String.valueOf(e.getMessage()));
            }
        }
        return addresses;
    }

    /** Names can have capitals, as in {@code enP1s0}. Prefers the host's spelling, and otherwise takes the file's. */
    String interfaceName(FileLocation location, String written) {
        List<String> alike = addresses(location).all().stream()
                .map(HostInterface::name)
                .filter(written::equalsIgnoreCase)
                .toList();
        if (!alike.isEmpty()) {
            return alike.contains(written) ? written : alike.get(0);
        }
        return written.equals(written.toUpperCase(Locale.ROOT)) ? written.toLowerCase(Locale.ROOT) : written;
    }

    void addInterface(
            FileLocation location, Net net, @Nullable String name, @Nullable Nid nid, Map<Tunable, Value> tuning) {
        addInterface(new Config.Interface(location, net, name, nid, tuning));
    }

    void addInterface(FileLocation location, Networks.Item item) {
        String name = item.interfaceName() == null && item.net().isRdma() ? rdmaDefault : item.interfaceName();
        addInterface(location, item.net(), name, null, withPartitions(Map.of(), location, item));
    }

    void addInterface(Config.Interface entry) {
        Bounds.require(entry.location(), ++interfacesRead, Bounds.INTERFACES, "interfaces");
        String name = entry.name() == null ? null : interfaceName(entry.location(), entry.name());
        InterfaceKey key = new InterfaceKey(entry.net(), name, entry.nid());
        Config.Interface earlier = interfaces.getOrDefault(key, entry);
        Map<Tunable, Value> tuning = new EnumMap<>(Tunable.class);
        tuning.putAll(earlier.tuning());
        tuning.putAll(entry.tuning());
        String ambiguity = entry.ambiguity() != null ? entry.ambiguity() : earlier.ambiguity();
        interfaces.put(
                key, new Config.Interface(earlier.location(), entry.net(), name, entry.nid(), tuning, ambiguity));
    }

    static Map<Tunable, Value> withPartitions(Map<Tunable, Value> tuning, FileLocation location, Networks.Item item) {
        Map<Tunable, Value> all = new EnumMap<>(Tunable.class);
        all.putAll(tuning);
        if (item.partitions() != null) {
            all.put(Tunable.CPT, new Value(location, Tunable.CPT.key(), item.partitions()));
        }
        return all;
    }

    void mayHaveNamedNets(FileLocation location, String word) {
        if (unknownNets == null) {
            unknownNets = Warnings.listenError(location, "'" + word + "' is unknown, and no net is named");
        }
    }

    boolean hasInterfaces() {
        return !interfaces.isEmpty();
    }

    Map<Tunable, Value> defaultsOf(Net driver) {
        return config.defaults.computeIfAbsent(Config.driverOf(driver), net -> new EnumMap<>(Tunable.class));
    }

    /** Throws if NIDs have a host name that must not be looked up. */
    Value checkNames(Value list) {
        if (!looksUpNames
                && !Stream.of(list.text().split("[\\s,]+"))
                        .allMatch(word -> NUMERIC.matcher(word.split("@", 2)[0]).matches())) {
            throw list.location().error("a host name is not looked up");
        }
        return list;
    }

    List<Nid> nids(Value list) {
        return checkNames(list).parse(text -> NidList.resolve(text).expand(Bounds.RANGE));
    }

    List<Route> routes(Net net, Value gateways, int hops, int priority) {
        return gateways.location()
                .check(() -> nids(gateways).stream()
                        .map(gateway -> new Route(net, gateway, hops, priority))
                        .toList());
    }

    void addRoute(Config.RouteEntry entry) {
        Bounds.require(entry.location(), ++routesRead, Bounds.ROUTES, "routes");
        Route route = entry.route();
        Config.RouteEntry earlier =
                routes.put(new RouteKey(entry.net(), route == null ? null : route.gateway()), entry);
        if (earlier != null && !Objects.equals(earlier.route(), route)) {
            warnings.add(entry.location(), "the " + route + " replaces that at " + earlier.location());
        }
    }

    List<Nid> peerNids(Value list) {
        List<Nid> nids = nids(list);
        peerNidsRead += nids.size();
        Bounds.require(list.location(), peerNidsRead, Bounds.PEER_NIDS, "NIDs of peers");
        return nids;
    }

    void addPeer(FileLocation location, List<Nid> nids, boolean multiRail) {
        Nid primary = nids.get(0);
        Config.PeerEntry earlier = config.peers.get(primary);
        List<Nid> all = Stream.concat(earlier == null ? Stream.of() : earlier.nids().stream(), nids.stream())
                .distinct()
                .toList();
        Bounds.require(location, all.size(), PingInfo.MAX_ENTRIES - 1, "NIDs of one peer");
        if (all.size() > 1 && !multiRail) {
            throw location.error("the peer " + primary + " is not Multi-Rail, and so can have one NID only");
        }
        Config.PeerEntry peer =
                new Config.PeerEntry(location, all, multiRail, nids.size() > 1 && nids.lastIndexOf(primary) == 0);
        config.peers.put(primary, peer);
        for (Nid nid : nids) {
            Config.PeerEntry other = peerByNid.put(nid, peer);
            if (other != null && !other.nids().get(0).equals(primary)) {
                throw location.error(
                        nid + " belongs to the peer " + other.nids().get(0) + " at " + other.location());
            }
        }
    }

    void set(Setting setting, Value value) {
        long number = setting.max > Integer.MAX_VALUE ? value.largeNumber() : value.number();
        boolean buffers = Config.BUFFERS.contains(setting);
        // As in the kernel, a buffer count of -1 means no change, and 0 means the default.
        if (!buffers || number != -1) {
            config.settings.put(
                    setting,
                    buffers && number == 0
                            ? setting.byDefault
                            : value.location().check(() -> setting.check(number)));
        }
    }

    void set(InertSetting setting, Value value) {
        value.location().check(() -> setting.check(value.number()));
        config.inertSettings.put(setting, value.number());
        if (value.number() != setting.shown) {
            warnings.noEffect(value);
        }
    }

    void set(StartOption option, Value value) {
        Value earlier = config.startOptions.put(
                option, value.with(option.read(option == StartOption.ALLOW ? checkNames(value) : value)));
        if (option == StartOption.PORT && earlier != null && earlier.number() != value.number()) {
            throw value.location()
                    .error("a node has one port, and " + earlier.location() + " gives it " + earlier.text());
        }
    }

    Config finish() {
        config.routes.addAll(routes.values());
        for (Config.Interface entry : interfaces.values()) {
            config.defaults.getOrDefault(Config.driverOf(entry.net()), Map.of()).forEach(entry.tuning()::putIfAbsent);
            if (config.skipsRouteSetup
                    && (!entry.net().isRdma() || entry.tuning().containsKey(Tunable.FALLBACK))) {
                entry.tuning().put(Tunable.SKIP_MR_ROUTE_SETUP, Tunable.SKIP_MR_ROUTE_SETUP.on());
            }
            Tuning.normalize(entry.net(), entry.tuning(), warnings);
            Tuning.warnOfUnusedIoThreads(entry.net(), entry.tuning(), warnings);
            config.interfaces.add(entry);
        }
        config.defaults.forEach((driver, tuning) -> Tuning.normalize(driver, tuning, warnings));
        config.defaults.values().removeIf(Map::isEmpty);
        return config;
    }
}

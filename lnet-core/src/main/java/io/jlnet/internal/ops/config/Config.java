package io.jlnet.internal.ops.config;

import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parsed content of one or more files of any kind, or a node's export. Filled once, and then only read. */
public final class Config {
    /**
     * With neither a name nor a NID it is the net's default interface; in a deletion, the whole net.
     *
     * @param ambiguity describes a key or value that was not understood, and may have been meant as its NID or name
     */
    public record Interface(
            FileLocation location,
            Net net,
            @Nullable String name,
            @Nullable Nid nid,
            Map<Tunable, Value> tuning,
            @Nullable String ambiguity) {
        public Interface(
                FileLocation location, Net net, @Nullable String name, @Nullable Nid nid, Map<Tunable, Value> tuning) {
            this(location, net, name, nid, tuning, null);
        }

        public boolean isDefault() {
            return name == null && nid == null;
        }

        /** Returns whether every field that is given matches an interface of a node. */
        public boolean fits(Nid local, @Nullable String localName) {
            return net.equals(local.net())
                    && (name == null || name.equals(localName))
                    && (nid == null || nid.equals(local));
        }

        public Interface with(@Nullable String otherName, @Nullable Nid otherNid) {
            return new Interface(location, net, otherName, otherNid, tuning);
        }
    }

    /**
     * Only a deletion or a query may leave the gateway out.
     *
     * @param siteWide whether it is from the lnet module's route list, where each host takes only the routes that
     *     apply to it
     */
    public record RouteEntry(
            FileLocation location,
            Net net,
            @Nullable Route route,
            @Nullable Integer sensitivity,
            boolean siteWide) {}

    /**
     * Its first NID is the primary one.
     *
     * @param othersOnly whether the file lists other NIDs without that one, so that a deletion takes only those
     */
    public record PeerEntry(FileLocation location, List<Nid> nids, boolean multiRail, boolean othersOnly) {}

    /** Only a deletion or a query may give the index alone. It is -1 if it is not given. */
    public record RuleEntry(
            FileLocation location, int index, @Nullable Rule rule) {}

    /** A {@code ping} or {@code discover}, with the arguments of that command besides its NIDs. */
    public record Probe(FileLocation location, String command, List<Nid> nids, Map<String, String> arguments) {}

    /** The settings that lnetctl lists under {@code global}. */
    public static final Set<Setting> GLOBAL =
            Collections.unmodifiableSet(EnumSet.range(Setting.DISCOVERY, Setting.MAX_RECOVERY_PING_INTERVAL));

    /** The settings that lnetctl lists under {@code buffers}. */
    public static final Set<Setting> BUFFERS =
            Collections.unmodifiableSet(EnumSet.range(Setting.TINY_BUFFERS, Setting.LARGE_BUFFERS));

    private static final Set<String> DESCRIBING =
            Set.of("net", "ip2nets", "route", "peer", "udsp", "routing", "buffers", "global");

    public final List<Interface> interfaces = new ArrayList<>();
    public final List<RouteEntry> routes = new ArrayList<>();
    public final Map<Nid, PeerEntry> peers = new LinkedHashMap<>();
    public final List<RuleEntry> rules = new ArrayList<>();
    public final Map<Setting, Long> settings = new EnumMap<>(Setting.class);
    public final Map<InertSetting, Integer> inertSettings = new EnumMap<>(InertSetting.class);
    public final Map<StartOption, Value> startOptions = new EnumMap<>(StartOption.class);
    public final List<Probe> probes = new ArrayList<>();
    /** ksocklnd's {@code skip_mr_route_setup}. */
    public boolean skipsRouteSetup;

    /** The options of each driver, under its net number 0. */
    public final Map<Net, Map<Tunable, Value>> defaults = new LinkedHashMap<>();

    /** The top-level keys, or their equivalents in other kinds of file, each with the level of detail for a query. */
    public final Map<String, Integer> sections = new LinkedHashMap<>();

    /** The location of ip2nets rules, if none of them matches this host. */
    public @Nullable FileLocation unmatched;

    /** The interfaces that ip2nets rules name, and that are left out since this host has no address on them. */
    public final List<Interface> absentInterfaces = new ArrayList<>();

    /** Whether the start options are printed under {@code routing}, where lnetctl ignores them, as in an export. */
    public boolean startOptionsUnderRouting;

    /** Whether a missing section means an empty one. An export sets this, since lnetctl refuses empty sections. */
    public boolean wholeNode;

    /** Returns the sections that {@code apply} replaces. A part cut from an export, without its nets, is a fragment. */
    public Set<String> replacedSections() {
        return wholeNode && !interfaces.isEmpty() ? DESCRIBING : sections.keySet();
    }

    public static Net driverOf(Net net) {
        return Net.of(net.type(), 0);
    }

    /**
     * Returns the options of drivers that have no interface here. The other drivers' are copied to their interfaces.
     */
    public Map<Net, Map<Tunable, Value>> unusedDefaults() {
        Map<Net, Map<Tunable, Value>> unused = new LinkedHashMap<>();
        for (Net driver : List.of(Net.TCP, Net.O2IB)) {
            unused.compute(driver, (key, absent) -> defaults.get(key));
        }
        interfaces.forEach(each -> unused.remove(driverOf(each.net)));
        return unused;
    }

    /** Returns whether no section describes a node. An empty {@code net:} does describe one. */
    public boolean describesNothing() {
        return Collections.disjoint(sections.keySet(), DESCRIBING)
                && interfaces.isEmpty()
                && routes.isEmpty()
                && settings.isEmpty()
                && unmatched == null;
    }

    /** Throws if a route or a rule lacks a field that adding it needs. */
    public void requireComplete() {
        for (RouteEntry entry : routes) {
            if (entry.route == null) {
                throw entry.location.error("the route to " + entry.net + " has no gateway");
            }
        }
        for (RuleEntry entry : rules) {
            if (entry.rule == null) {
                throw entry.location.error("a rule needs src or dst");
            }
        }
    }
}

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

/** What one or more files say, whatever their kind, or what a node would export. Filled once, and then only read. */
public final class Config {
    /**
     * With neither a name nor a NID it is the net's default interface; in a deletion, the whole net.
     *
     * @param doubt what was not understood, and may have been meant as its NID or its name
     */
    public record Interface(
            FileLocation place,
            Net net,
            @Nullable String name,
            @Nullable Nid nid,
            Map<Tunable, Value> tuning,
            @Nullable String doubt) {
        public Interface(
                FileLocation place, Net net, @Nullable String name, @Nullable Nid nid, Map<Tunable, Value> tuning) {
            this(place, net, name, nid, tuning, null);
        }

        public boolean isDefault() {
            return name == null && nid == null;
        }

        /** Returns whether it fits an interface of a node, in as much as it says. */
        public boolean fits(Nid local, @Nullable String localName) {
            return net.equals(local.net())
                    && (name == null || name.equals(localName))
                    && (nid == null || nid.equals(local));
        }

        public Interface with(@Nullable String otherName, @Nullable Nid otherNid) {
            return new Interface(place, net, otherName, otherNid, tuning);
        }
    }

    /**
     * Only a deletion or a query may leave the gateway out.
     *
     * @param siteWide whether it is from the lnet module's list, of which each host takes what concerns it
     */
    public record RouteEntry(
            FileLocation place,
            Net net,
            @Nullable Route route,
            @Nullable Integer sensitivity,
            boolean siteWide) {}

    /**
     * Its first NID is the primary one.
     *
     * @param othersOnly whether the file lists other NIDs without that one, so that a deletion takes only those
     */
    public record PeerEntry(FileLocation place, List<Nid> nids, boolean multiRail, boolean othersOnly) {}

    /** Only a deletion or a query may give the index alone. It is -1 if it is not given. */
    public record RuleEntry(
            FileLocation place, int index, @Nullable Rule rule) {}

    /** A {@code ping} or {@code discover}, with the arguments of that command besides its NIDs. */
    public record Probe(FileLocation place, String command, List<Nid> nids, Map<String, String> arguments) {}

    /** The settings that lnetctl has under {@code global}. */
    public static final Set<Setting> GLOBAL =
            Collections.unmodifiableSet(EnumSet.range(Setting.DISCOVERY, Setting.MAX_RECOVERY_PING_INTERVAL));

    /** Those that it has under {@code buffers}. */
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

    /** The top-level keys, or those that stand for the same, each with the level of detail that a query asks for. */
    public final Map<String, Integer> sections = new LinkedHashMap<>();

    /** Where there are ip2nets rules of which none is for this host. */
    public @Nullable FileLocation unmatched;

    /** The interfaces that ip2nets rules name, and that are left out since this host has no address on them. */
    public final List<Interface> absentInterfaces = new ArrayList<>();

    /** Whether the start options are printed where lnetctl passes over them, as an export has them. */
    public boolean startOptionsUnderRouting;

    /** Whether a section that it lacks stands for an empty one. An export says so, since lnetctl takes no empty ones. */
    public boolean wholeNode;

    /** Returns the sections that {@code apply} replaces. A part cut from an export, without its nets, is a fragment. */
    public Set<String> replacedSections() {
        return wholeNode && !interfaces.isEmpty() ? DESCRIBING : sections.keySet();
    }

    public static Net driverOf(Net net) {
        return Net.of(net.type(), 0);
    }

    /** Returns the options of those drivers of which it has no interface. The others' are in their interfaces too. */
    public Map<Net, Map<Tunable, Value>> unusedDefaults() {
        Map<Net, Map<Tunable, Value>> unused = new LinkedHashMap<>();
        for (Net driver : List.of(Net.TCP, Net.O2IB)) {
            unused.compute(driver, (key, absent) -> defaults.get(key));
        }
        interfaces.forEach(each -> unused.remove(driverOf(each.net)));
        return unused;
    }

    /** Returns whether it describes no node, not even an empty one, as {@code net:} alone does. */
    public boolean describesNothing() {
        return Collections.disjoint(sections.keySet(), DESCRIBING)
                && interfaces.isEmpty()
                && routes.isEmpty()
                && settings.isEmpty()
                && unmatched == null;
    }

    /** Returns if every route and rule says enough to be added. */
    public void requireComplete() {
        for (RouteEntry entry : routes) {
            if (entry.route == null) {
                throw entry.place.flaw("the route to " + entry.net + " has no gateway");
            }
        }
        for (RuleEntry entry : rules) {
            if (entry.rule == null) {
                throw entry.place.flaw("a rule needs src or dst");
            }
        }
    }
}

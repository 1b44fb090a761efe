package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Scope;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads lnet.conf, as lnetctl 2.10 to 2.17 print it or as people write it. */
final class LnetConf {
    private static final List<String> SECTIONS = List.of(
            "net",
            "ip2nets",
            "defaults",
            "route",
            "peer",
            "udsp",
            "routing",
            "buffers",
            "global",
            "numa",
            "statistics",
            "ping",
            "discover");
    private static final Set<String> SHOWN_OF_ROUTE = Set.of("state", "type", "down_reason", "notify_time");
    private static final Set<String> SHOWN_OF_PEER =
            Set.of("peer state", "transport", "degraded", "reason", "gateway", "udsp info");
    private static final Set<String> SHOWN_OF_PEER_NI = Set.of(
            "state",
            "max_ni_tx_credits",
            "available_tx_credits",
            "min_tx_credits",
            "tx_q_num_of_buf",
            "available_rtr_credits",
            "min_rtr_credits",
            "refcount",
            "send_count",
            "recv_count",
            "drop_count",
            "statistics",
            "sent_stats",
            "received_stats",
            "dropped_stats",
            "health stats",
            "udsp info",
            "last_error",
            "paths");

    private final ConfigBuilder builder;
    private final NetSections nets;
    private int probed;
    private long ruleText;

    LnetConf(ConfigBuilder builder) {
        this.builder = builder;
        this.nets = new NetSections(builder);
    }

    void read(Source source) {
        for (Item document : YamlTree.read(source)) {
            if (document instanceof Item.Mapping mapping) {
                mapping.pairs().forEach(this::section);
            } else if (!(document instanceof Item.Text text && text.text().isEmpty())) {
                throw document.location().error("this is neither lnet.conf, modprobe's options nor lnet_routes.conf");
            }
        }
    }

    private void section(Item.Pair section) {
        if (!SECTIONS.contains(section.key())) {
            Fields.unknown(section, SECTIONS, builder.warnings);
            builder.mayHaveNamedNets(section.location(), section.key());
            return;
        }
        List<Fields> entries = Fields.of(section, builder.warnings);
        int detail = entries.stream()
                .mapToInt(entry -> entry.number("detail", 0))
                .max()
                .orElse(0);
        builder.config.sections.merge(section.key(), detail, Math::max);
        switch (section.key()) {
            case "net" -> entries.forEach(nets::net);
            case "ip2nets" -> nets.ip2nets(entries);
            case "defaults" -> entries.forEach(nets::defaults);
            case "route" -> entries.forEach(entry -> route(builder, entry.required("net"), entry));
            case "peer" -> entries.forEach(this::peer);
            case "udsp" -> entries.forEach(this::rule);
            case "routing" -> entries.forEach(this::routing);
            case "buffers" -> entries.forEach(this::buffers);
            case "global" -> entries.forEach(this::global);
            case "numa" -> entries.forEach(this::numa);
            case "ping", "discover" -> entries.forEach(entry -> probe(section.key(), entry));
            default -> {}
        }
    }

    static void route(ConfigBuilder builder, Value to, Fields entry) {
        Net net = to.parse(Net::parse);
        Value gateways = entry.only("gateway");
        int hops = entry.number("hop", Route.UNKNOWN_HOPS);
        int priority = entry.number("priority", 0);
        Value sensitivity = entry.last("health_sensitivity");
        if (sensitivity != null && sensitivity.number() != 1) {
            builder.warnings.noEffect(sensitivity);
        }
        boolean clean = entry.finish(SHOWN_OF_ROUTE);
        if (gateways != null) {
            // A priority of -1 is lnetctl's "not given".
            for (Route route : builder.routes(net, gateways, hops, priority == -1 ? 0 : priority)) {
                builder.addRoute(new Config.RouteEntry(
                        to.location(), net, route, sensitivity == null ? null : sensitivity.number(), false));
            }
        } else if (clean && !entry.isBlank("gateway")) {
            builder.addRoute(new Config.RouteEntry(to.location(), net, null, null, false));
        } else {
            throw entry.missing("gateway");
        }
    }

    private void peer(Fields entry) {
        List<Nid> nids = new ArrayList<>();
        Value primary = entry.only("primary nid");
        if (primary != null) {
            nids.addAll(builder.peerNids(primary));
            if (nids.size() != 1) {
                throw primary.location().error("a peer has one primary NID, not " + nids.size());
            }
        }
        // 2.17 prints the second spelling after a ping or a discovery.
        List<String> spellings = List.of("peer ni", "peer_ni");
        if (spellings.stream().anyMatch(entry::isBlank) || entry.isBlank("primary nid")) {
            builder.warnings.unsafeForDeletion(entry.location(), "this peer has an empty 'primary nid' or 'peer ni'");
        }
        for (Item item : spellings.stream()
                .flatMap(key -> entry.all(key).stream())
                .flatMap(list -> list.items().stream())
                .toList()) {
            if (item instanceof Item.Text nid) {
                nids.addAll(builder.peerNids(new Value(nid.location(), "nid", nid.text())));
            } else {
                Fields remote = new Fields(item, builder.warnings);
                nids.addAll(builder.peerNids(remote.required("nid")));
                remote.finish(SHOWN_OF_PEER_NI);
            }
        }
        if (nids.isEmpty()) {
            throw entry.missing("primary nid");
        }
        if (primary == null) {
            nids.add(nids.get(0));
        }
        Value multiRail = entry.last("Multi-Rail");
        Value older = entry.last("non_mr");
        entry.finish(SHOWN_OF_PEER);
        // Some versions list a node among its own peers.
        if (!nids.get(0).equals(Nid.LO)) {
            builder.addPeer(
                    entry.location(), nids, multiRail != null ? multiRail.isOn() : older == null || !older.isOn());
        }
    }

    private void rule(Fields entry) {
        int index = entry.number("idx", -1);
        Scope source = scope(entry.only("src"));
        Scope destination = scope(entry.only("dst"));
        Scope gateway = scope(entry.only("rte"));
        int priority = entry.number("priority", Rule.UNSET);
        for (Fields action : entry.nested("action")) {
            priority = action.number("priority", priority);
            action.finish(Set.of());
        }
        entry.finish(Set.of());
        int rank = priority;
        boolean indexOnly = source == null && destination == null && gateway == null;
        Rule rule = indexOnly ? null : entry.location().check(() -> new Rule(source, destination, gateway, rank));
        builder.config.rules.add(new Config.RuleEntry(entry.location(), index, rule));
        Bounds.require(entry.location(), builder.config.rules.size(), Bounds.RULES, "rules");
    }

    private @Nullable Scope scope(@Nullable Value value) {
        if (value != null) {
            ruleText += value.text().length();
            Bounds.require(value.location(), ruleText, Bounds.RULE_TEXT, "characters in all rules");
        }
        return value == null || value.word().equals("na")
                ? null
                : value.with(value.word()).parse(Scope::parse);
    }

    private void routing(Fields entry) {
        builder.config.startOptionsUnderRouting |= AccessKeys.read(entry, builder);
        entry.ifGiven("whole_node", value -> builder.config.wholeNode = value.isOn());
        // 2.17 prints 3 while routing starts, and 2 while it stops.
        entry.ifGiven(
                "enable",
                value -> builder.set(
                        Setting.ROUTING,
                        value.number() == 2 || value.number() == 3 ? value.with(value.number() - 2) : value));
        settings(entry);
        entry.finish(Set.of());
    }

    private void buffers(Fields entry) {
        entry.ifGiven("tiny", value -> builder.set(Setting.TINY_BUFFERS, value));
        entry.ifGiven("small", value -> builder.set(Setting.SMALL_BUFFERS, value));
        entry.ifGiven("large", value -> builder.set(Setting.LARGE_BUFFERS, value));
        entry.finish(Set.of());
    }

    private void global(Fields entry) {
        AccessKeys.read(entry, builder);
        settings(entry);
        entry.ifGiven("max_intf", value -> builder.set(InertSetting.MAX_INTERFACES, value));
        for (InertSetting setting : InertSetting.values()) {
            entry.ifGiven(setting.key(), value -> builder.set(setting, value));
        }
        entry.finish(Set.of("lnd_timeout"));
    }

    private void settings(Fields entry) {
        for (Setting setting : Setting.values()) {
            entry.ifGiven(setting.key(), value -> builder.set(setting, value));
        }
    }

    private void numa(Fields entry) {
        entry.ifGiven("range", value -> builder.set(InertSetting.NUMA_RANGE, value));
        entry.finish(Set.of());
    }

    private void probe(String command, Fields entry) {
        // The list is 2.17's form, and the single NID that of earlier versions.
        List<Value> listed = entry.words("nids", other -> {
            throw other.location().error("the keys under 'nids' are numbers, not '" + other.key() + "'");
        });
        List<Value> targets = new ArrayList<>(listed);
        Stream.ofNullable(entry.only("primary nid")).forEach(targets::add);
        if (targets.isEmpty()) {
            throw entry.missing("nids");
        }
        List<Nid> nids = new ArrayList<>();
        for (Value target : targets) {
            nids.addAll(builder.nids(target.with(target.text().replaceFirst("^12345-", ""))));
            Bounds.require(entry.location(), probed + nids.size(), Bounds.PROBED_NIDS, "NIDs to ping or discover");
        }
        probed += nids.size();
        Map<String, String> arguments = new LinkedHashMap<>();
        int timeout = entry.number("timeout", 0);
        if (timeout > 0) {
            // 2.15 and 2.17 count milliseconds. In the older form a small number is seconds, as for 'ping'.
            int decimals = listed.isEmpty() && timeout < 1000 ? 0 : 3;
            arguments.put("timeout", BigDecimal.valueOf(timeout, decimals).toPlainString());
        }
        if (command.equals("ping")) {
            entry.ifGiven("source_nid", value -> arguments.put("source", value.text()));
            entry.ifGiven("source", value -> arguments.put("source", value.text()));
        }
        entry.finish(Set.of("force", "multi-rail", "peer ni", "peer_ni"));
        builder.config.probes.add(new Config.Probe(entry.location(), command, nids, arguments));
    }
}

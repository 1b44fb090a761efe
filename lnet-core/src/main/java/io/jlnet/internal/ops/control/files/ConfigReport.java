package io.jlnet.internal.ops.control.files;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.change.Export;
import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.control.commands.PeerReport;
import io.jlnet.internal.ops.control.commands.UdspCommands;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A configuration as canonical lnet.conf, in a layout that lnetctl 2.15 and 2.17 import. */
public final class ConfigReport {

    private ConfigReport() {}

    public static Map<String, Object> export(ManagedNode node, boolean backup) {
        return of(Export.of(node, backup));
    }

    public static Map<String, Object> of(Config config) {
        Map<String, Object> routing = routing(config);
        Map<String, Object> tree = Tree.of(
                "net", nets(config.interfaces),
                "defaults", defaults(config),
                "route", config.routes.stream().map(ConfigReport::route).toList(),
                "peer", config.peers.values().stream().map(ConfigReport::peer).toList(),
                "routing", routing,
                "buffers", buffers(config),
                "global", global(config),
                "udsp", config.rules.stream().map(ConfigReport::rule).toList());
        tree.remove("defaults", Map.of());
        if (config.wholeNode
                && !config.interfaces.isEmpty()
                && tree.values().stream().anyMatch(ConfigReport::isEmpty)) {
            routing.put("whole_node", 1);
        }
        tree.values().removeIf(ConfigReport::isEmpty);
        return tree;
    }

    private static boolean isEmpty(Object section) {
        return section.equals(List.of()) || section.equals(Map.of());
    }

    private static List<Object> nets(List<Config.Interface> interfaces) {
        Map<Net, List<Object>> byNet = new LinkedHashMap<>();
        for (Config.Interface local : interfaces) {
            Map<String, Object> tree = Tree.of();
            if (local.nid() != null) {
                tree.put("nid", local.nid().toString());
            }
            if (local.name() != null) {
                tree.put("interfaces", Tree.of("0", local.name()));
            }
            tree.putAll(tuning(local.tuning()));
            byNet.computeIfAbsent(local.net(), net -> new ArrayList<>())
                    .add(tree.isEmpty() ? Tree.of("interfaces", Map.of()) : tree);
        }
        List<Object> nets = new ArrayList<>();
        byNet.forEach((net, locals) -> nets.add(Tree.of("net type", net.toString(), "local NI(s)", locals)));
        return nets;
    }

    private static Map<String, Object> tuning(Map<Tunable, Value> tuning) {
        Map<Tunable.Block, Map<String, Object>> blocks = new EnumMap<>(Tunable.Block.class);
        tuning.forEach((tunable, value) ->
                blocks.computeIfAbsent(tunable.block, block -> Tree.of()).put(tunable.key(), tunable.read(value)));
        Map<String, Object> tree = Tree.of();
        blocks.forEach((block, values) -> tree.putAll(
                switch (block) {
                    case COMMON -> Tree.of("tunables", values);
                    case DRIVER -> Tree.of("lnd tunables", values);
                    case INTERFACE -> values;
                }));
        return tree;
    }

    private static Map<String, Object> defaults(Config config) {
        Map<String, Object> tree = Tree.of();
        config.unusedDefaults().forEach((driver, tuning) -> tree.put(driver.toString(), tuning(tuning)));
        return tree;
    }

    private static Map<String, Object> route(Config.RouteEntry entry) {
        Route route = requireNonNull(entry.route());
        Map<String, Object> tree = Tree.of(
                "net",
                route.net().toString(),
                "gateway",
                route.gateway().toString(),
                "hop",
                route.hops(),
                "priority",
                route.priority());
        if (entry.sensitivity() != null) {
            tree.put("health_sensitivity", entry.sensitivity());
        }
        return tree;
    }

    private static Map<String, Object> peer(Config.PeerEntry peer) {
        return PeerReport.peer(
                peer.nids().get(0),
                peer.multiRail(),
                peer.nids().stream().map(nid -> Tree.of("nid", nid.toString())).toList());
    }

    private static Map<String, Object> rule(Config.RuleEntry entry) {
        Map<String, Object> tree = UdspCommands.describe(requireNonNull(entry.rule()), entry.index());
        tree.remove("idx", -1);
        return tree;
    }

    /** lnetctl 2.17 refuses a key under {@code global} that it does not know, but ignores one under {@code routing}. */
    private static Map<String, Object> routing(Config config) {
        Map<String, Object> others = Tree.of();
        config.settings.forEach((setting, value) -> {
            if (!Config.GLOBAL.contains(setting) && !Config.BUFFERS.contains(setting)) {
                others.put(setting == Setting.ROUTING ? "enable" : setting.key(), value);
            }
        });
        if (config.startOptionsUnderRouting) {
            config.startOptions.forEach((option, value) -> others.put(option.key(), startOption(option, value)));
        }
        return others;
    }

    private static Object startOption(StartOption option, Value value) {
        if (option != StartOption.ALLOW) {
            return option.read(value);
        }
        // As one value, a very long list could not be read again.
        return value.text().length() < Bounds.CHARACTERS
                ? value.text()
                : List.of(value.text().split(" (?![^\\[@]*])"));
    }

    private static Map<String, Object> buffers(Config config) {
        Map<String, Object> tree = Tree.of();
        config.settings.forEach((setting, value) -> {
            if (Config.BUFFERS.contains(setting)) {
                tree.put(setting.key().replace("_buffers", ""), value);
            }
        });
        return tree;
    }

    private static Map<String, Object> global(Config config) {
        Map<String, Object> tree = Tree.of();
        config.settings.forEach((setting, value) -> {
            if (Config.GLOBAL.contains(setting)) {
                tree.put(setting.key(), value);
            }
        });
        config.inertSettings.forEach((setting, value) -> tree.put(setting.key(), value));
        if (!config.startOptionsUnderRouting) {
            config.startOptions.forEach((option, value) -> tree.put(option.key(), startOption(option, value)));
        }
        return tree;
    }
}

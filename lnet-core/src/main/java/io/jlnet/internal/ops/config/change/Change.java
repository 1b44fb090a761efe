package io.jlnet.internal.ops.config.change;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.lnet.NetConfig;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One line of the difference between two states, such as {@code add} and {@code route to tcp1 through ...}. */
public record Change(String action, String what) {
    static List<Change> between(State from, State to) {
        List<Change> changes = new ArrayList<>();
        compare(
                changes,
                from.nets,
                to.nets,
                Change::describe,
                (one, other) -> String.join(", ", InterfaceMatcher.differences(one, other)));
        to.tcpNids().filter(from.nets::containsKey).forEach(nid -> {
            boolean skips = to.withoutRouteSetup.contains(nid);
            if (skips != from.withoutRouteSetup.contains(nid)) {
                changes.add(new Change("change", "skip_mr_route_setup of " + nid + (skips ? ": 0 -> 1" : ": 1 -> 0")));
            }
        });
        compare(changes, from.routes, to.routes, Route::toString, Change::differences);
        compare(changes, from.peers, to.peers, peer -> "peer " + peer.nids().get(0), Change::differences);
        if (!from.rules.equals(to.rules)) {
            compare(
                    changes,
                    numbered(from.rules),
                    numbered(to.rules),
                    text -> text,
                    (one, other) -> one.equals(other) ? "" : "was " + one);
        }
        to.settings.forEach((setting, value) -> {
            if (!value.equals(from.settings.get(setting))) {
                changes.add(new Change("change", setting.key() + ": " + from.settings.get(setting) + " -> " + value));
            }
        });
        return changes;
    }

    private static <K, V> void compare(
            List<Change> changes,
            Map<K, V> from,
            Map<K, V> to,
            Function<V, String> name,
            BiFunction<V, V, String> differences) {
        from.forEach((key, value) -> {
            if (!to.containsKey(key)) {
                changes.add(new Change("del", name.apply(value)));
            }
        });
        to.forEach((key, value) -> {
            V earlier = from.get(key);
            String difference = earlier == null ? "" : differences.apply(earlier, value);
            if (earlier == null) {
                changes.add(new Change("add", name.apply(value)));
            } else if (!difference.isEmpty()) {
                changes.add(new Change("change", name.apply(value) + ": " + difference));
            }
        });
    }

    private static String describe(NetConfig config) {
        return "interface " + config.nid() + " on " + config.interfaceName();
    }

    private static String differences(Route from, Route to) {
        return from.equals(to)
                ? ""
                : "hop %d, priority %d -> hop %d, priority %d"
                        .formatted(from.hops(), from.priority(), to.hops(), to.priority());
    }

    private static String differences(Config.PeerEntry from, Config.PeerEntry to) {
        return State.same(from, to) ? "" : describe(from) + " -> " + describe(to);
    }

    private static String describe(Config.PeerEntry peer) {
        return peer.nids() + (peer.multiRail() ? "" : " without Multi-Rail");
    }

    private static Map<Integer, String> numbered(List<Rule> rules) {
        Map<Integer, String> texts = new LinkedHashMap<>();
        for (Rule rule : rules) {
            texts.put(
                    texts.size(),
                    "rule " + texts.size()
                            + (rule.source() == null ? "" : " src " + rule.source())
                            + (rule.destination() == null ? "" : " dst " + rule.destination())
                            + (rule.gateway() == null ? "" : " rte " + rule.gateway())
                            + (rule.priority() == Rule.UNSET ? "" : " priority " + rule.priority()));
        }
        return texts;
    }

    @Override
    public String toString() {
        return action + " " + what;
    }
}

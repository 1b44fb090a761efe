package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code import --show} and {@code import --exec}, which turn a file into other commands and join their replies. */
final class ConfigQueries {
    private final Function<Request, Reply> commands;
    private final Map<String, Object> result = Tree.of();
    private final List<Problem> errors = new ArrayList<>();

    private ConfigQueries(Function<Request, Reply> commands) {
        this.commands = commands;
    }

    /** A section without entries asks for all that it could name. */
    static Reply show(Config config, Function<Request, Reply> commands) {
        ConfigQueries queries = new ConfigQueries(commands);
        Set<String> nets = texts(config.interfaces.stream().map(Config.Interface::net));
        if (config.sections.containsKey("lo")) {
            nets.add("lo");
        }
        Set<String> routeKeys = texts(config.routes.stream()
                .map(entry -> entry.route() == null
                        ? entry.net()
                        : entry.net() + " " + entry.route().gateway()));
        Set<String> peers = texts(config.peers.keySet().stream());
        Set<String> rules =
                texts(config.rules.stream().map(Config.RuleEntry::index).filter(index -> index >= 0));
        Map<String, Integer> sections = new LinkedHashMap<>(config.sections);
        if (!nets.isEmpty()) {
            sections.putIfAbsent("net", 0);
        }
        if (!routeKeys.isEmpty()) {
            sections.putIfAbsent("route", 0);
        }
        sections.forEach((section, detail) -> {
            Map<String, String> level = Map.of("verbose", detail.toString());
            switch (section) {
                case "net" -> queries.run("net show", level, row -> isIn(nets, row.get("net type")));
                case "route" ->
                    queries.run(
                            "route show",
                            level,
                            row -> isIn(routeKeys, row.get("net"))
                                    || routeKeys.contains(row.get("net") + " " + row.get("gateway")));
                case "peer" -> queries.run("peer show", level, row -> isIn(peers, row.get("primary nid")));
                case "udsp" -> queries.run("udsp show", Map.of(), row -> isIn(rules, row.get("idx")));
                case "routing", "buffers" -> queries.run("routing show", Map.of(), row -> true);
                case "global", "numa" -> queries.run("global show", Map.of(), row -> true);
                case "statistics" -> queries.run("stats show", Map.of(), row -> true);
                default -> {}
            }
        });
        return Reply.of(queries.result).withErrors(queries.errors);
    }

    private static Set<String> texts(Stream<?> values) {
        return values.map(Object::toString).collect(Collectors.toCollection(HashSet::new));
    }

    private static boolean isIn(Set<String> wanted, @Nullable Object value) {
        return wanted.isEmpty() || wanted.contains(String.valueOf(value));
    }

    private void run(String command, Map<String, String> arguments, Predicate<Map<?, ?>> wanted) {
        Reply reply = commands.apply(new Request(command, arguments));
        errors.addAll(reply.errors());
        reply.result()
                .forEach((key, value) -> result.put(
                        key,
                        value instanceof List<?> rows
                                ? rows.stream()
                                        .filter(row -> row instanceof Map<?, ?> map && wanted.test(map))
                                        .toList()
                                : value));
    }

    /** Entries that differ only in their NIDs are asked at once. */
    static Reply exec(Config config, Function<Request, Reply> commands) {
        if (config.probes.isEmpty()) {
            throw new IllegalArgumentException("--exec runs 'ping' and 'discover' entries, and there are none");
        }
        Map<Request, StringJoiner> batches = new LinkedHashMap<>();
        for (Config.Probe probe : config.probes) {
            StringJoiner nids = batches.computeIfAbsent(
                    new Request(probe.command(), probe.arguments()), batch -> new StringJoiner(" "));
            probe.nids().forEach(nid -> nids.add(nid.toString()));
        }
        Map<String, List<Object>> answers = new LinkedHashMap<>();
        List<Problem> errors = new ArrayList<>();
        batches.forEach((batch, nids) -> {
            Map<String, String> arguments = new LinkedHashMap<>(batch.arguments());
            arguments.put("nids", nids.toString());
            Reply reply = commands.apply(new Request(batch.command(), arguments));
            errors.addAll(reply.errors());
            if (reply.result().get(batch.command()) instanceof List<?> found) {
                answers.computeIfAbsent(batch.command(), command -> new ArrayList<>())
                        .addAll(found);
            }
        });
        return Reply.of(new LinkedHashMap<>(answers)).withErrors(errors);
    }
}

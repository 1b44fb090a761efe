package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.HealthError;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The commands of {@code fault drop}, or those of {@code fault delay}. */
public final class FaultCommands {
    private static final int MAX_SECONDS = 86_400;
    private static final List<MessageType> ORDER =
            List.of(MessageType.PUT, MessageType.ACK, MessageType.GET, MessageType.REPLY);

    private final ManagedNode node;
    private final boolean dropping;

    public FaultCommands(ManagedNode node, boolean dropping) {
        this.node = node;
        this.dropping = dropping;
    }

    private boolean isOurs(FaultRule rule) {
        return rule.drops() == dropping;
    }

    public Reply add(Request request) throws LnetException {
        request.allowOnly(
                "source",
                "dest",
                "rate",
                "interval",
                "portal",
                "message",
                "latency",
                "local_nid",
                "health_error",
                "random",
                "drop_all");
        for (String name : List.of("health_error", "random", "drop_all")) {
            if (!dropping && request.has(name)) {
                throw new IllegalArgumentException("a delay rule has no --" + name);
            }
        }
        if (request.has("latency") == dropping) {
            throw new IllegalArgumentException(dropping ? "a drop rule has no --latency" : "--latency is missing");
        }
        FaultRule rule = new FaultRule(
                NidList.resolve(request.text("source")),
                NidList.resolve(request.text("dest")),
                NidList.resolve(request.has("local_nid") ? request.text("local_nid") : "*"),
                portals(request),
                types(request),
                choice(request),
                request.number("rate", 0),
                request.seconds("interval", Duration.ZERO, false, MAX_SECONDS),
                request.seconds("latency", Duration.ZERO, false, MAX_SECONDS),
                errors(request));
        node.administer(admin -> admin.addFault(rule));
        return Reply.DONE;
    }

    private static FaultRule.Choice choice(Request request) {
        boolean random = request.isSet("random");
        if (request.isSet("drop_all")) {
            return FaultRule.Choice.ALL;
        }
        return random ? FaultRule.Choice.RANDOM : FaultRule.Choice.ONE_PER_ROUND;
    }

    private static List<HealthError> errors(Request request) {
        Set<HealthError> errors = EnumSet.noneOf(HealthError.class);
        for (String word : request.words("health_error")) {
            List<HealthError> named = Stream.of(HealthError.values())
                    .filter(kind -> word.equalsIgnoreCase("random") || word.equalsIgnoreCase(kind.name()))
                    .toList();
            if (named.isEmpty()) {
                throw new IllegalArgumentException("--health_error is random or one of "
                        + names(List.of(HealthError.values())) + ", not '" + word + "'");
            }
            errors.addAll(named);
        }
        return List.copyOf(errors);
    }

    private static String names(List<HealthError> errors) {
        return String.join(
                ",",
                errors.stream()
                        .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                        .toList());
    }

    private static long portals(Request request) {
        long mask = 0;
        for (String word : request.words("portal")) {
            if (!word.matches("[0-9]{1,2}") || Integer.parseInt(word) >= Node.PORTALS) {
                throw new IllegalArgumentException("--portal is 0 to " + (Node.PORTALS - 1) + ", not '" + word + "'");
            }
            mask |= 1L << Integer.parseInt(word);
        }
        return mask;
    }

    private static int types(Request request) {
        Stream<MessageType> named =
                request.has("message") ? request.words("message").stream().map(FaultCommands::type) : ORDER.stream();
        return named.distinct().mapToInt(type -> 1 << type.code).sum();
    }

    private static MessageType type(String word) {
        return ORDER.stream()
                .filter(type -> type.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("--message is one of " + ORDER + ", not '" + word + "'"));
    }

    public Reply delete(Request request) throws LnetException {
        request.allowOnly("source", "dest", "all");
        if (request.isAllInsteadOf("source") && !request.has("dest")) {
            node.administer(admin -> admin.deleteFaults(this::isOurs));
            return Reply.DONE;
        }
        String source = NidList.resolve(request.text("source")).toString();
        String destination = NidList.resolve(request.text("dest")).toString();
        Predicate<FaultRule> named = rule -> isOurs(rule)
                && rule.source().toString().equals(source)
                && rule.destination().toString().equals(destination);
        if (node.inspect(admin -> admin.deleteFaults(named)) == 0) {
            throw new IllegalArgumentException("there is no such rule from " + source + " to " + destination);
        }
        return Reply.DONE;
    }

    public Reply reset(Request request) throws LnetException {
        request.allowOnly();
        node.administer(admin -> admin.resetFaults(this::isOurs));
        return Reply.DONE;
    }

    public Reply show(Request request) {
        request.allowOnly();
        return Reply.of(Tree.of(
                "fault",
                node.inspect(Admin::faults).stream()
                        .filter(status -> isOurs(status.rule()))
                        .map(this::describe)
                        .toList()));
    }

    private Map<String, Object> describe(FaultStatus status) {
        FaultRule rule = status.rule();
        Map<String, Object> tree = Tree.of(
                "rule_type", dropping ? "drop" : "delay",
                "fa_src", rule.source().toString(),
                "fa_dst", rule.destination().toString(),
                "fa_ptl_mask", rule.portals(),
                "fa_msg_mask", rule.types());
        if (!rule.local().toString().equals("*")) {
            tree.put("fa_local_nid", rule.local().toString());
        }
        if (!rule.errors().isEmpty()) {
            tree.put("health_error", names(rule.errors()));
        }
        if (rule.choice() != FaultRule.Choice.ONE_PER_ROUND) {
            tree.put(rule.choice() == FaultRule.Choice.ALL ? "drop_all" : "random", true);
        }
        if (dropping) {
            tree.put("da_rate", rule.rate());
            tree.put("da_interval", seconds(rule.interval()));
            tree.put("ds_dropped", status.hit().messages());
        } else {
            tree.put("la_rate", rule.rate());
            tree.put("la_interval", seconds(rule.interval()));
            tree.put("la_latency", seconds(rule.latency()));
            tree.put("ls_delayed", status.hit().messages());
        }
        tree.put("fs_count", status.matched());
        ORDER.forEach(type -> tree.put(
                "fs_" + type.name().toLowerCase(Locale.ROOT), status.hit().messages(type)));
        return tree;
    }

    private static Object seconds(Duration time) {
        return time.toMillisPart() == 0 ? (Object) time.toSeconds() : BigDecimal.valueOf(time.toMillis(), 3);
    }
}

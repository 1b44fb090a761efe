package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Scope;
import io.jlnet.lnet.LnetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code udsp add}, {@code udsp del} and {@code udsp show}. */
public final class UdspCommands {
    private UdspCommands() {}

    public static Reply add(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("src", "dst", "rte", "priority", "idx");
        Rule rule = new Rule(
                scope(request, "src"),
                scope(request, "dst"),
                scope(request, "rte"),
                request.number("priority", Rule.UNSET));
        int index = request.number("idx", -1);
        node.administer(admin -> admin.addRule(rule, index));
        return Reply.DONE;
    }

    private static @Nullable Scope scope(Request request, String name) {
        return request.has(name) ? Scope.parse(request.text(name)) : null;
    }

    public static Reply delete(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("idx", "all");
        if (request.isAllInsteadOf("idx")) {
            node.administer(admin -> admin.setRules(List.of()));
        } else {
            int index = request.number("idx");
            node.administer(admin -> admin.deleteRule(index));
        }
        return Reply.DONE;
    }

    public static Reply show(ManagedNode node, Request request) {
        request.allowOnly("idx");
        int wanted = request.number("idx", -1);
        List<Rule> rules = node.inspect(Admin::rules);
        if (wanted < -1 || wanted >= rules.size()) {
            throw new IllegalArgumentException("there is no rule " + wanted + "; this node has " + rules.size());
        }
        List<Object> trees = new ArrayList<>();
        for (int i = 0; i < rules.size(); i++) {
            if (wanted == -1 || wanted == i) {
                trees.add(describe(rules.get(i), i));
            }
        }
        return Reply.of(Tree.of("udsp", trees));
    }

    public static Map<String, Object> describe(Rule rule, int index) {
        Map<String, Object> tree = Tree.of("idx", index);
        put(tree, "src", rule.source());
        put(tree, "dst", rule.destination());
        put(tree, "rte", rule.gateway());
        if (rule.priority() != Rule.UNSET) {
            tree.put("action", Tree.of("priority", rule.priority()));
        }
        return tree;
    }

    private static void put(Map<String, Object> tree, String key, @Nullable Scope scope) {
        if (scope != null) {
            tree.put(key, scope.toString());
        }
    }
}

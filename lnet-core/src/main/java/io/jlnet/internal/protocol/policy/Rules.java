package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node's selection rules. Where several give a priority to one thing, the first counts. */
public final class Rules {
    private static final int MAX_RULES = 1024;

    private final List<Rule> rules = new ArrayList<>();
    private int cost;

    /** Returns about how many patterns a search of all rules has to try. */
    public int cost() {
        return cost;
    }

    private void updateCost() {
        cost = 0;
        for (Rule rule : rules) {
            cost += 1 + rule.characters() / 64;
        }
    }

    /** No two of the rules may have the same scopes. */
    public void replaceAll(List<Rule> others) {
        rules.clear();
        rules.addAll(others);
        updateCost();
    }

    public List<Rule> all() {
        return List.copyOf(rules);
    }

    /** Inserts a rule, or appends it if the index is out of range. It replaces one with the same scopes. */
    public void add(Rule rule, int index) {
        if (!rules.removeIf(rule::namesTheSameAs) && rules.size() == MAX_RULES) {
            throw new IllegalArgumentException("a node has at most " + MAX_RULES + " rules");
        }
        rules.add(index < 0 ? rules.size() : Math.min(index, rules.size()), rule);
        updateCost();
    }

    public void remove(int index) {
        if (index < 0 || index >= rules.size()) {
            throw new IllegalArgumentException("there is no rule " + index + "; this node has " + rules.size());
        }
        rules.remove(index);
        updateCost();
    }

    public Rank rank(Nid local, Nid remote) {
        int net = netPriority(remote, Rule::destination);
        return new Rank(
                net == Rule.UNSET ? netPriority(local, Rule::source) : net,
                nidPriority(local, Rule::source),
                nidPriority(remote, Rule::destination),
                pairs(remote, local, Rule::source),
                local.net().isRdma());
    }

    /** Returns the priority of a NID's net, as a {@link Rule#source} or a {@link Rule#destination}. */
    public int netPriority(Nid nid, Function<Rule, @Nullable Scope> side) {
        return priority(nid, side, true);
    }

    public int nidPriority(Nid nid, Function<Rule, @Nullable Scope> side) {
        return priority(nid, side, false);
    }

    private int priority(Nid nid, Function<Rule, @Nullable Scope> side, boolean ofNet) {
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            Scope scope = side.apply(rule);
            if (rule.priority() != Rule.UNSET && scope != null && scope.isNet() == ofNet && scope.contains(nid)) {
                return rule.priority();
            }
        }
        return Rule.UNSET;
    }

    public boolean prefersGateway(Nid destination, Nid gateway) {
        return pairs(destination, gateway, Rule::gateway);
    }

    private boolean pairs(Nid destination, Nid other, Function<Rule, @Nullable Scope> side) {
        for (int i = 0; i < rules.size(); i++) {
            Scope destinations = rules.get(i).destination();
            Scope others = side.apply(rules.get(i));
            if (destinations != null
                    && others != null
                    && destinations.contains(destination)
                    && others.contains(other)) {
                return true;
            }
        }
        return false;
    }
}

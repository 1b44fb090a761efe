package io.jlnet.internal.config.change;

import io.jlnet.internal.config.Config;
import io.jlnet.internal.config.DriverDefaults;
import io.jlnet.internal.config.Place;
import io.jlnet.internal.config.StartOption;
import io.jlnet.internal.config.Value;
import io.jlnet.internal.config.Warnings;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Changes a node as a file says, wholly or not at all, and one change at a time. Blocks. */
public final class Configurer {
    private final ManagedNode node;
    private final Warnings warnings;

    public Configurer(ManagedNode node, Warnings warnings) {
        this.node = node;
        this.warnings = warnings;
    }

    /** Returns if the node was started with the ports that a file gives. */
    public void requireStartOptions(Config config) throws LnetException {
        for (Map.Entry<StartOption, Value> given : config.startOptions.entrySet()) {
            StartOption option = given.getKey();
            Object running = option.of(node.driverSettings());
            if (!running.equals(option.read(given.getValue()))) {
                throw given.getValue()
                        .place()
                        .refusal(
                                Reason.NET_EXISTS,
                                "this node runs with " + option.key() + " " + running + ", and only a new one can have "
                                        + given.getValue().text());
            }
        }
    }

    public void add(Config config, UnaryOperator<NetConfig> tuning) throws LnetException {
        synchronized (node) {
            State present = State.of(node);
            goTo(present, new Addition(node, present, present.copy(), warnings).with(config, tuning));
        }
    }

    /** As {@link #add}; and the drivers' options, if it has any, stay with the node. */
    public void configure(Config config) throws LnetException {
        synchronized (node) {
            DriverDefaults before = node.driverDefaults();
            node.setDriverDefaults(config.defaults.isEmpty() ? before : new DriverDefaults(config));
            try {
                add(config, UnaryOperator.identity());
            } catch (LnetException | RuntimeException e) {
                node.setDriverDefaults(before);
                throw e;
            }
        }
    }

    public void delete(Config config) throws LnetException {
        synchronized (node) {
            State present = State.of(node);
            goTo(present, new Removal(node.host(), present, warnings).without(config));
        }
    }

    /** Returns the difference. */
    public List<Change> apply(Config config, boolean dryRun) throws LnetException {
        warnings.requireAllKnown();
        if (config.describesNothing()) {
            // Far more often a wrong name, or a command that failed to write the file, than a wish for an empty node.
            warnings.add(
                    Place.NONE, "nothing is changed, since the file describes no node; 'net:' alone is an empty one");
            return List.of();
        }
        synchronized (node) {
            State present = State.of(node);
            State base = config.routesOnly ? present.copy() : new State();
            base.routes.clear();
            State wanted = new Addition(node, present, base, warnings).with(config, UnaryOperator.identity());
            Transition.dropRoutesOfFallback(node, present, wanted, warnings);
            List<Change> changes = Change.between(present, wanted);
            if (!dryRun && !changes.isEmpty()) {
                goTo(present, wanted);
                warnOfPrimary(wanted);
            }
            return changes;
        }
    }

    private void goTo(State present, State wanted) throws LnetException {
        Transition.run(node, present, wanted, warnings);
        Caveats.of(node, nid -> !present.nets.containsKey(nid)).forEach(caveat -> warnings.add(Place.NONE, caveat));
    }

    private void warnOfPrimary(State wanted) {
        List<Nid> nids = node.nids();
        wanted.nets.keySet().stream()
                .filter(nids::contains)
                .findFirst()
                .filter(first -> !first.equals(nids.get(0)))
                .ifPresent(first -> warnings.add(
                        Place.NONE,
                        "the primary NID is " + nids.get(0) + ", which has been up longest; a new node would have "
                                + first));
    }
}

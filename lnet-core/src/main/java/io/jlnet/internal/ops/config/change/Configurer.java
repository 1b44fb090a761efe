package io.jlnet.internal.ops.config.change;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Changes a node as a file says, wholly or not at all, and one change at a time. Blocks. */
public final class Configurer {
    private final ManagedNode node;
    private final Warnings warnings;
    private AccessChange access;

    public Configurer(ManagedNode node, Warnings warnings) {
        this.node = node;
        this.warnings = warnings;
        this.access = new AccessChange(node.driverSettings(), node.driverSettings());
    }

    /** Throws unless the node has the file's ports and access settings, or can take them with the change. */
    public void requireStartOptions(Config config) throws LnetException {
        access = AccessChange.of(node, config);
    }

    private void takeRouteSetup(Config config) {
        if (config.skipsRouteSetup) {
            node.rails().skipAllRouteSetup();
        }
    }

    /** Reports a missing driver ahead of any error about the interface. Skips o2ib nets, which may fall back. */
    public static void requireDrivers(ManagedNode node, Config config) throws LnetException {
        for (Config.Interface entry : config.interfaces) {
            try {
                if (!entry.net().isRdma()) {
                    node.requireDriver(entry.net());
                }
            } catch (LnetException e) {
                throw entry.location().wrap(e);
            }
        }
    }

    public void add(Config config, UnaryOperator<NetConfig> tuning) throws LnetException {
        takeRouteSetup(config);
        synchronized (node) {
            State present = State.of(node);
            transitionTo(present, new Addition(node, present, present.copy(), false, warnings).with(config, tuning));
        }
    }

    /** As {@link #add}, and keeps the file's driver options, if any, as the node's defaults. */
    public void configure(Config config) throws LnetException {
        synchronized (node) {
            DriverDefaults before = DriverDefaults.get(node);
            DriverDefaults.set(node, config.defaults.isEmpty() ? before : before.with(config));
            try {
                add(config, UnaryOperator.identity());
            } catch (LnetException | RuntimeException e) {
                DriverDefaults.set(node, before);
                throw e;
            }
        }
    }

    public void delete(Config config) throws LnetException {
        warnings.requireAllKnown();
        synchronized (node) {
            State present = State.of(node);
            State wanted = new Removal(node.host(), present, warnings).without(config);
            config.settings
                    .keySet()
                    .forEach(setting -> wanted.settings.put(
                            setting, DriverDefaults.get(node).of(setting)));
            transitionTo(present, wanted);
        }
    }

    /** Makes the node match the sections that the file has, and returns the difference. */
    public List<Change> apply(Config config, boolean dryRun) throws LnetException {
        warnings.requireAllKnown();
        if (config.describesNothing()) {
            // An empty file usually means a wrong name or a failed write, not a request for an empty node.
            warnings.add(
                    FileLocation.NONE,
                    "nothing is changed, since the file describes no node; 'net:' alone is an empty one");
            return List.of();
        }
        synchronized (node) {
            State present = State.of(node);
            State wanted = new Addition(
                            node, present, Replacement.base(present, config, DriverDefaults.get(node)), true, warnings)
                    .with(config, UnaryOperator.identity());
            Replacement.requireNoLossByTypo(config, present, wanted);
            Transition.dropRoutesOfFallback(node, present, wanted, warnings);
            List<Change> changes = new ArrayList<>(access.changes());
            changes.addAll(Change.between(present, wanted));
            access.warnOfKeptRules(node, config, warnings);
            if (!dryRun) {
                takeRouteSetup(config);
            }
            if (!dryRun && !changes.isEmpty()) {
                transitionTo(present, wanted);
                warnOfPrimary(wanted);
            }
            return changes;
        }
    }

    private void transitionTo(State present, State wanted) throws LnetException {
        access.make(node);
        try {
            Transition.run(node, present, wanted, warnings);
        } catch (LnetException | RuntimeException e) {
            access.undo(node);
            throw e;
        }
        InterfaceWarnings.of(node, nid -> !present.nets.containsKey(nid.withoutPort()))
                .forEach(warning -> warnings.add(FileLocation.NONE, warning));
    }

    private void warnOfPrimary(State wanted) {
        List<Nid> nids = node.nids().stream().map(Nid::withoutPort).toList();
        wanted.nets.keySet().stream()
                .filter(nids::contains)
                .findFirst()
                .filter(first -> !first.equals(nids.get(0)))
                .ifPresent(first -> warnings.add(
                        FileLocation.NONE,
                        "the primary NID is " + nids.get(0) + ", which has been up longest; a new node would have "
                                + first));
    }
}

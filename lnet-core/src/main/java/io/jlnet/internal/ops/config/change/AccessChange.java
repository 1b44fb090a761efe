package io.jlnet.internal.ops.config.change;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A file's change to the ports and access settings. A node with no net yet takes those that it was not started with, so
 * that {@code lnet configure} can be followed by {@code import}. None is ever reset.
 */
record AccessChange(DriverSettings from, DriverSettings to) {
    /** Throws if the file gives a setting that the node cannot take. */
    static AccessChange of(ManagedNode node, Config config) throws LnetException {
        DriverSettings from = node.driverSettings();
        DriverSettings to = from;
        boolean idle = node.configs().isEmpty();
        // The port comes before accept, whose default depends on it.
        for (Map.Entry<StartOption, Value> given : config.startOptions.entrySet()) {
            StartOption option = given.getKey();
            Value value = given.getValue();
            boolean overridden = option.isImplied(value)
                    && !(option.isDefaultIn(from)
                            && config.startOptions.containsKey(StartOption.ACCEPT_PORT)
                            && to.port() == DriverSettings.NO_PORT);
            if (overridden) {
                continue;
            }
            if (option.holds(value, to)) {
                // An explicit accept is exported again, and applies to any port.
                to = idle && option == StartOption.ACCEPT ? option.set(to, value) : to;
                continue;
            }
            Value preset = DriverDefaults.get(node).startOptions().get(option);
            if (!idle || !(preset == null ? option.isDefaultIn(from) : option.holds(preset, from))) {
                throw value.location()
                        .refusal(
                                Reason.NET_EXISTS,
                                "this node runs with " + option.key() + " " + option.of(from)
                                        + ", and only a new one can have " + value.text() + "; restart it");
            }
            to = option.set(to, value);
        }
        return new AccessChange(from, to);
    }

    List<Change> changes() {
        return Stream.of(StartOption.values())
                .filter(option -> !option.of(from).equals(option.of(to)))
                .map(option -> new Change("change", option.key() + ": " + option.of(from) + " -> " + option.of(to)))
                .toList();
    }

    /** Warns of each access setting that stays in force although the file lacks it, since a restart would lose it. */
    void warnOfKeptRules(ManagedNode node, Config config, Warnings warnings) {
        for (StartOption option : List.of(StartOption.ACCEPT, StartOption.REQUIRE_PRIVILEGED_PORT, StartOption.ALLOW)) {
            Value preset = DriverDefaults.get(node).startOptions().get(option);
            boolean unchanged = preset == null ? option.isDefaultIn(from) : option.holds(preset, from);
            if (!unchanged && !config.interfaces.isEmpty() && !config.startOptions.containsKey(option)) {
                warnings.add(
                        FileLocation.NONE,
                        "the file has no '" + option.key() + "', but this node keeps its own: " + option.of(from));
            }
        }
    }

    /** Call before adding the file's nets, so that they never listen with the old settings. */
    void make(ManagedNode node) throws LnetException {
        if (!to.equals(from)) {
            node.setDriverSettings(to);
        }
    }

    void undo(ManagedNode node) throws LnetException {
        if (!to.equals(from) && node.configs().isEmpty()) {
            node.setDriverSettings(from);
        }
    }
}

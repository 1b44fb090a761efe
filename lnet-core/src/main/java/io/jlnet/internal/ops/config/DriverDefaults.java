package io.jlnet.internal.ops.config;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * What a node has in place of jlnet's defaults: the host's module options, and over them the drivers' options that it
 * was configured with. As a module's do, they tune whatever is added later.
 */
public final class DriverDefaults {
    /** Keeps one node's defaults. Every node's configuration front end is one. */
    public interface Holder {
        DriverDefaults driverDefaults();

        void setDriverDefaults(DriverDefaults defaults);
    }

    public static final DriverDefaults NONE = new DriverDefaults(new Config());

    private final Config modules;
    private final Map<Net, Map<Tunable, Value>> byDriver = new HashMap<>();

    public DriverDefaults(Config modules) {
        this(modules, modules);
    }

    private DriverDefaults(Config modules, Config configured) {
        this.modules = modules;
        modules.defaults.forEach(this::add);
        configured.defaults.forEach(this::add);
    }

    public static DriverDefaults get(ManagedNode node) {
        return ((Holder) node.configFrontEnd()).driverDefaults();
    }

    /** Sets the defaults for the interfaces that commands and files add to a node from now on. */
    public static void set(ManagedNode node, DriverDefaults defaults) {
        ((Holder) node.configFrontEnd()).setDriverDefaults(defaults);
    }

    private void add(Net driver, Map<Tunable, Value> tuning) {
        byDriver.computeIfAbsent(driver, key -> new EnumMap<>(Tunable.class)).putAll(tuning);
    }

    /** Returns the same module options under other options for the drivers. */
    public DriverDefaults with(Config configured) {
        return new DriverDefaults(modules, configured);
    }

    public NetConfig tune(NetConfig config) {
        return Tunable.setAll(config, of(config.net()));
    }

    public Map<Tunable, Value> of(Net net) {
        return byDriver.getOrDefault(Config.driverOf(net), Map.of());
    }

    /** Returns the value that a reset gives. */
    public long of(Setting setting) {
        return modules.settings.getOrDefault(setting, setting.byDefault);
    }

    public boolean skipsRouteSetup() {
        return modules.skipsRouteSetup;
    }

    /** Returns those among the module options. */
    public Map<StartOption, Value> startOptions() {
        return modules.startOptions;
    }
}

package io.jlnet.internal.ops;

import io.jlnet.internal.node.admin.ConfigFrontEnd;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Change;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ConfigReport;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.function.Consumer;

/** Applies and exports one node's configuration, and keeps its driver defaults. */
final class NodeConfiguration implements ConfigFrontEnd, DriverDefaults.Holder {
    private final ManagedNode node;
    private volatile DriverDefaults driverDefaults = DriverDefaults.NONE;

    NodeConfiguration(ManagedNode node) {
        this.node = node;
    }

    @Override
    public List<String> apply(String configuration, Consumer<String> warnings) throws LnetException {
        Source source = new Source("configuration", configuration);
        return Warnings.collect(warnings, collected -> {
            Config config = ConfigReader.read(
                    List.of(source), node.host(), node.configs().keySet(), collected);
            Configurer configurer = new Configurer(node, collected);
            configurer.requireStartOptions(config);
            return configurer.apply(config, false).stream()
                    .map(Change::toString)
                    .toList();
        });
    }

    @Override
    public String export() {
        return YamlWriter.write(ConfigReport.export(node, false));
    }

    @Override
    public DriverDefaults driverDefaults() {
        return driverDefaults;
    }

    @Override
    public void setDriverDefaults(DriverDefaults defaults) {
        driverDefaults = defaults;
        if (defaults.skipsRouteSetup()) {
            node.rails().skipAllRouteSetup();
        }
    }
}

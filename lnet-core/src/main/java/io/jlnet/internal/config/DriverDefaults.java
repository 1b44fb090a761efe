package io.jlnet.internal.config;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import java.util.Map;

/** The drivers' options that a node was configured with. As a module's do, they tune whatever is added later. */
public final class DriverDefaults {
    public static final DriverDefaults NONE = new DriverDefaults(new Config());

    private final Map<Net, Map<Tunable, Value>> byDriver;

    public DriverDefaults(Config config) {
        byDriver = Map.copyOf(config.defaults);
    }

    public NetConfig tune(NetConfig config) {
        return Tunable.setAll(config, of(config.net()));
    }

    public Map<Tunable, Value> of(Net net) {
        return byDriver.getOrDefault(Config.driverOf(net), Map.of());
    }
}

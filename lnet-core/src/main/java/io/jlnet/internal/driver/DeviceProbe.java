package io.jlnet.internal.driver;

import io.jlnet.internal.host.checks.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds out what only native code can tell of a host's RDMA devices. */
public interface DeviceProbe {
    /** Loads the libraries, opens each device of a snapshot for a moment, and returns more facts for it. */
    Map<String, String> read(Snapshot host);

    /** Returns those of the drivers on the class path or module path. */
    static List<DeviceProbe> installed() {
        return DriverProvider.installed().stream()
                .map(DriverProvider::probe)
                .filter(Objects::nonNull)
                .toList();
    }
}

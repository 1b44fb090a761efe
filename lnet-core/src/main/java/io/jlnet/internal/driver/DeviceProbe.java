package io.jlnet.internal.driver;

import io.jlnet.internal.host.checks.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Queries the facts about a host's RDMA devices that need native code. */
public interface DeviceProbe {
    /** Loads the libraries, briefly opens each device in the snapshot, and returns the facts to add to it. */
    Map<String, String> read(Snapshot host);

    /** Returns the probes of the drivers on the class path or module path. */
    static List<DeviceProbe> installed() {
        return DriverProvider.installed().stream()
                .map(DriverProvider::probe)
                .filter(Objects::nonNull)
                .toList();
    }
}

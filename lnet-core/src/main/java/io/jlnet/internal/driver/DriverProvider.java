package io.jlnet.internal.driver;

import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Found by {@link java.util.ServiceLoader}. Making one must load no native code. */
public interface DriverProvider {
    /** Returns the {@link Net#type} that this drives. */
    int netType();

    /** Makes the driver, when a node gets its first net of this type. Off the loop; may block. */
    Driver create(DriverContext context) throws LnetException;

    /** Returns null unless this drives the host's RDMA devices. */
    default @Nullable DeviceProbe probe() {
        return null;
    }

    /** Returns the drivers on the class path or module path. */
    static List<DriverProvider> installed() {
        return ServiceLoader.load(DriverProvider.class, DriverProvider.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}

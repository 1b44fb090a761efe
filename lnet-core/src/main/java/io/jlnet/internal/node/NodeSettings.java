package io.jlnet.internal.node;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * All that a node is made from.
 *
 * @param poolBytes the most that the buffer pool may grow to
 * @param drainTime how long closing lets transfers under way finish
 * @param executor completes futures; null for threads of the node's own
 */
public record NodeSettings(
        Host host,
        List<DriverProvider> providers,
        DriverSettings drivers,
        long poolBytes,
        Duration drainTime,
        @Nullable Executor executor) {
    public static final long DEFAULT_POOL_BYTES = 256 << 20;
    public static final Duration DEFAULT_DRAIN_TIME = Duration.ofSeconds(1);

    public NodeSettings(Host host, List<DriverProvider> providers, DriverSettings drivers) {
        this(host, providers, drivers, DEFAULT_POOL_BYTES, DEFAULT_DRAIN_TIME, null);
    }

    /** Returns the drivers on the class path or module path. */
    public static List<DriverProvider> installedProviders() {
        return ServiceLoader.load(DriverProvider.class, DriverProvider.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}

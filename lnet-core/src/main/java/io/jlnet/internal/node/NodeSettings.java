package io.jlnet.internal.node;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * All that a node is made from.
 *
 * @param drainTime how long closing lets transfers under way finish
 * @param executor completes futures; null for threads of the node's own
 * @param controlSocket null for none
 */
public record NodeSettings(
        Host host,
        List<DriverProvider> providers,
        DriverSettings drivers,
        PoolSettings pool,
        Progress progress,
        Duration drainTime,
        @Nullable Executor executor,
        @Nullable Path controlSocket,
        NodeThreads threads) {
    public static final Duration DEFAULT_DRAIN_TIME = Duration.ofSeconds(1);

    public NodeSettings(
            Host host,
            List<DriverProvider> providers,
            DriverSettings drivers,
            PoolSettings pool,
            Progress progress,
            Duration drainTime,
            @Nullable Executor executor,
            @Nullable Path controlSocket) {
        this(host, providers, drivers, pool, progress, drainTime, executor, controlSocket, NodeThreads.DEFAULT);
    }

    public NodeSettings(Host host, List<DriverProvider> providers, DriverSettings drivers) {
        this(host, providers, drivers, PoolSettings.DEFAULTS, Progress.THREAD, DEFAULT_DRAIN_TIME, null, null);
    }
}

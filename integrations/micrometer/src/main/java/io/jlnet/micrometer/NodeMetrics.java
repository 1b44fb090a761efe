package io.jlnet.micrometer;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metric;
import io.jlnet.internal.node.metrics.Metrics;
import io.jlnet.lnet.Node;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node's metrics in Micrometer registries. A thread of its own reads the node every 5 seconds, and adds and
 * removes meters as interfaces and peers come and go. Reading a meter never waits for the node. Thread-safe, but not
 * for use in the node's listeners.
 */
public final class NodeMetrics implements MeterBinder, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeMetrics.class);
    private static final long PERIOD_SECONDS = 5;

    private final ManagedNode node;
    private final Tags tags;
    private final IdentityHashMap<MeterRegistry, Meters> bound = new IdentityHashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "jlnet-metrics");
        thread.setDaemon(true);
        return thread;
    });

    /** For the only node of a registry. */
    public NodeMetrics(Node node) {
        this(node, Tags.empty());
    }

    /** The tags go on every meter, and tell apart the nodes that share a registry. */
    public NodeMetrics(Node node, Iterable<Tag> tags) {
        if (!(requireNonNull(node) instanceof ManagedNode managed)) {
            throw new IllegalArgumentException("the node was not started by a NodeBuilder");
        }
        this.node = managed;
        this.tags = Tags.of(tags);
    }

    /**
     * Registers the meters, with their present values.
     *
     * @throws IllegalStateException if this or the node is closed
     */
    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        if (timer.isShutdown()) {
            throw new IllegalStateException("these metrics are closed");
        }
        List<Metric> metrics = Metrics.read(node);
        if (bound.isEmpty()) {
            var unused =
                    timer.scheduleWithFixedDelay(this::tryRefresh, PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
        }
        bound.computeIfAbsent(registry, key -> new Meters(key, tags)).update(metrics);
    }

    /** Catches everything, because an exception would silently cancel the scheduled refresh. */
    private void tryRefresh() {
        try {
            refresh();
        } catch (OutOfMemoryError e) {
            // To log would need memory too.
        } catch (RuntimeException | Error e) {
            LOG.warn("Cannot refresh the node's metrics", e);
        }
    }

    synchronized void refresh() {
        List<Metric> metrics;
        try {
            metrics = Metrics.read(node);
        } catch (IllegalStateException nodeClosed) {
            close();
            return;
        }
        for (Meters meters : bound.values()) {
            try {
                meters.update(metrics);
            } catch (RuntimeException e) {
                // One failing registry must not stop the others from being refreshed.
                LOG.warn("A registry refused the node's metrics", e);
            }
        }
    }

    /** Removes the meters and ends the thread. That also happens by itself, within 5 seconds of the node's close. */
    @Override
    public synchronized void close() {
        timer.shutdown();
        bound.values().forEach(meters -> meters.update(List.of()));
        bound.clear();
    }
}

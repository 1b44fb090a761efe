package io.jlnet.test.bench.cost;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.SinkProtection;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/**
 * Measures what the engine, the o2ib driver, jnr-ffi and the shim cost over a verbs provider that does nothing. One
 * thread does the work of both nodes, and every figure is per second of its CPU time. None is a network's speed.
 */
public final class SoftwareCost {
    private static final int SMALL_BYTES = 64;

    /** The PUTs under way, and the peer credits of the timed run. */
    private static final int SMALL_DEPTH = 32;

    private static final double COUNTING_SECONDS = 0.02;
    private static final double BULK_BYTES_PER_SECOND = 12.4e9;
    private static final int MORE_CONNECTIONS = 64;

    private SoftwareCost() {}

    public static void main(String[] args) throws LnetException {
        if (args.length != 1 || !args[0].matches("[0-9]{1,5}(\\.[0-9]+)?")) {
            System.err.println("usage: SoftwareCost SECONDS");
            System.exit(2);
        }
        // Logback writes to the standard output.
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
        double seconds = Double.parseDouble(args[0]);
        reportSmall(seconds);
        reportBulk(seconds);
        // After the timed runs, since it changes what the compiler sees.
        reportNativeCalls();
        long more = pinnedWith(1 + MORE_CONNECTIONS) - pinnedWith(1);
        print("idle_connection_pinned_kib", "%.0f", more / 1024.0 / MORE_CONNECTIONS);
    }

    private static void reportSmall(double seconds) throws LnetException {
        try (NodePair nodes = new NodePair(1, net -> net.withPeerCredits(SMALL_DEPTH))) {
            PutLoad.Cost cost = PutLoad.measure(nodes, SMALL_BYTES, SMALL_DEPTH, seconds);
            print("small_messages_per_s", "%.0f", cost.messages() / cost.cpuSeconds());
            print("small_puts_per_s", "%.0f", cost.puts() / cost.cpuSeconds());
            print("bytes_per_message", "%.3f", (double) cost.allocatedBytes() / cost.messages());
        }
    }

    /** With the default peer credits, which bound each batch. */
    private static void reportNativeCalls() throws LnetException {
        try (NodePair nodes = NodePair.counting()) {
            PutLoad.Cost cost = PutLoad.measure(nodes, SMALL_BYTES, SMALL_DEPTH, COUNTING_SECONDS);
            print("native_calls_per_message", "%.3f", (double) cost.nativeCalls() / cost.messages());
        }
    }

    /** One at a time, since a real link spaces them too far apart to share a batch. */
    private static void reportBulk(double seconds) throws LnetException {
        try (NodePair nodes = new NodePair(2, net -> net.withSinkProtection(SinkProtection.WINDOW))) {
            PutLoad.Cost cost = PutLoad.measure(nodes, Node.MTU, 1, seconds);
            double perSecond = BULK_BYTES_PER_SECOND / Node.MTU;
            print("bulk_core_percent", "%.2f", 100 * perSecond * cost.cpuSeconds() / cost.puts());
        }
    }

    /** Returns what each of two nodes pins: its registered memory, and its queues as large as mlx5 makes entries. */
    @SuppressWarnings("try")
    private static long pinnedWith(int connections) throws LnetException {
        try (NodePair nodes = new NodePair(connections, net -> net)) {
            return NullProvider.GAUGES.null_pinned_bytes() / 2;
        }
    }

    private static void print(String key, String format, double value) {
        System.out.println(key + " " + String.format(Locale.ROOT, format, value));
    }
}

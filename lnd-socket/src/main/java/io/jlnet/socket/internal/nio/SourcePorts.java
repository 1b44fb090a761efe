package io.jlnet.socket.internal.nio;

import io.jlnet.socket.internal.sockets.Endpoint;
import java.net.InetAddress;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * The low source ports that a node's open streams use towards each destination. One port can serve any number of
 * destinations, so every dial starts at 1023: firewalls often open only the top few, and NFS needs the rest. This
 * record spares a dial the system calls for ports that would fail.
 */
final class SourcePorts {
    static final int NONE = -1;

    private static final int LOWEST = 512;

    private record Route(InetAddress from, Endpoint to) {}

    /** Bit 0 stands for port 1023, bit 1 for 1022, and so on. */
    private final Map<Route, BitSet> used = new HashMap<>();

    /** Returns the highest port below {@code above} that is worth trying, or {@link #NONE}. */
    int next(InetAddress from, Endpoint to, int above) {
        BitSet bits = used.get(new Route(from, to));
        for (int port = above - 1; port >= LOWEST; port--) {
            // The accept port stays free for a listener.
            if (port != to.port() && (bits == null || !bits.get(bit(port)))) {
                return port;
            }
        }
        return NONE;
    }

    void take(Endpoint from, Endpoint to) {
        used.computeIfAbsent(new Route(from.address(), to), route -> new BitSet())
                .set(bit(from.port()));
    }

    void release(Endpoint from, Endpoint to) {
        used.computeIfPresent(new Route(from.address(), to), (route, bits) -> {
            bits.clear(bit(from.port()));
            return bits.isEmpty() ? null : bits;
        });
    }

    private static int bit(int port) {
        return Endpoint.HIGHEST_LOW_PORT - port;
    }
}

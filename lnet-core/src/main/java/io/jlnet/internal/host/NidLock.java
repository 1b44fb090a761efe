package io.jlnet.internal.host;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a NID, held as a UDP port on its address. Unlike a lock file it is scoped to the network namespace, needs
 * no world-writable folder, and is released when the process ends. Every release must derive the same port.
 *
 * <p>These sockets carry no traffic. Where each is connected tells other processes what it is: see {@link LockTable}.
 */
final class NidLock implements Host.Claim {
    /** Where a client's lock is connected: the discard port. */
    static final int CLIENT_REMOTE_PORT = 9;

    /** Above Linux's ephemeral ports. */
    private static final int FIRST_PORT = 61_000;

    private static final int PORTS = 65_536 - FIRST_PORT;

    private final DatagramChannel socket;

    private NidLock(DatagramChannel socket) {
        this.socket = socket;
    }

    static int port(Net net) {
        return FIRST_PORT + (2 * net.number() + (net.type() == Net.TCP.type() ? 0 : 1)) % PORTS;
    }

    static boolean isTcpPort(int port) {
        return port >= FIRST_PORT && (port - FIRST_PORT) % 2 == 0;
    }

    /** Returns a plain node's lock, or null if the port is taken. */
    static @Nullable NidLock tryTake(Nid nid) throws IOException {
        return open(nid, port(nid.net()), port(nid.net()));
    }

    /** Returns a client's lock, or null if the port is taken. */
    static @Nullable NidLock tryBorrow(Nid nid) throws IOException {
        return open(nid, port(nid.net()), CLIENT_REMOTE_PORT);
    }

    /**
     * Opens a request for the lock, which nothing can block. It comes from the given port if that can be bound, to show
     * that this process may listen there.
     */
    static NidLock request(Nid nid, int from) throws IOException {
        int lock = port(nid.net());
        NidLock request = from == lock ? null : open(nid, from, lock);
        request = request != null ? request : open(nid, 0, lock);
        if (request == null) {
            throw new BindException("no UDP port is free");
        }
        return request;
    }

    private static @Nullable NidLock open(Nid nid, int local, int remote) throws IOException {
        DatagramChannel socket =
                DatagramChannel.open(nid.isLarge() ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET);
        try {
            // The requests of a node's nets on one address come from one port.
            socket.setOption(StandardSocketOptions.SO_REUSEADDR, local != 0 && local != port(nid.net()));
            socket.bind(new InetSocketAddress(nid.inetAddress(), local));
            return new NidLock(socket.connect(new InetSocketAddress(nid.inetAddress(), remote)));
        } catch (IOException e) {
            socket.close();
            if (e instanceof BindException) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

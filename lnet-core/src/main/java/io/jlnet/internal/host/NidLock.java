package io.jlnet.internal.host;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a NID, held as a UDP port on its address. Unlike a lock file it is scoped to the network namespace, needs
 * no world-writable folder, and is released when the process ends. Every release must derive the same port.
 */
final class NidLock implements Host.Claim {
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

    /** Returns the lock, or null if it is already held. */
    static @Nullable NidLock tryTake(Nid nid) throws IOException {
        InetSocketAddress address = new InetSocketAddress(nid.inetAddress(), port(nid.net()));
        DatagramChannel socket =
                DatagramChannel.open(nid.isLarge() ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET);
        try {
            // Connected to itself, it receives nothing.
            return new NidLock(socket.bind(address).connect(address));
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

package io.jlnet.socket.internal.nio;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A non-blocking server socket channel. */
final class NioListeningSocket extends Watched implements ListeningSocket {
    private static final int BACKLOG = 4096;

    private final NioPoller poller;
    private final ServerSocketChannel channel;
    private Runnable onWaiting = () -> {};

    private NioListeningSocket(NioPoller poller, ServerSocketChannel channel) {
        super(poller.selector, channel);
        this.poller = poller;
        this.channel = channel;
    }

    /** See {@link Sockets#listen}. */
    static @Nullable NioListeningSocket bind(NioPoller poller, Endpoint at) throws LnetException {
        ServerSocketChannel channel = null;
        try {
            channel = ServerSocketChannel.open(Channels.familyOf(at.address()));
            channel.configureBlocking(false);
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            channel.bind(Channels.toAddress(at), BACKLOG);
            return new NioListeningSocket(poller, channel);
        } catch (IOException e) {
            Channels.close(channel);
            if (!(e instanceof BindException)) {
                throw new LnetException(Reason.SYSTEM_ERROR, "cannot listen on " + at + ": " + e.getMessage(), e);
            }
            if (!isLocal(at.address())) {
                throw new LnetException(Reason.NO_ADDRESS, "this host has no address " + at.addressText(), e);
            }
            if (Errno.EADDRINUSE.isRuledOutFor(e, at.address())) {
                // That leaves EACCES.
                return null;
            }
            throw new LnetException(
                    Reason.PORT_IN_USE,
                    "TCP port " + at.port() + " on " + at.addressText() + " is in use; stop what listens there, or give"
                            + " this node a port of its own. Another address helps too, unless the listener holds them all, as"
                            + " kernel LNet 2.15 does",
                    e);
        }
    }

    /** Returns whether this host has an address, by binding any free port on it. */
    private static boolean isLocal(InetAddress address) {
        try (DatagramChannel probe = DatagramChannel.open(Channels.familyOf(address))) {
            probe.bind(new InetSocketAddress(address, 0));
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    @Override
    void dispatch() {
        if (isReady(SelectionKey.OP_ACCEPT)) {
            onWaiting.run();
        }
    }

    @Override
    public void watch(Runnable action) {
        onWaiting = action;
        want(SelectionKey.OP_ACCEPT, true);
    }

    @Override
    public void unwatch() {
        leaveSelector();
        poller.releaseClosed();
    }

    @Override
    public @Nullable Stream accept() throws IOException {
        SocketChannel accepted = channel.accept();
        if (accepted == null) {
            return null;
        }
        try {
            Channels.configure(accepted);
            return new NioStream(poller, accepted, Channels.toEndpoint(accepted.getRemoteAddress()));
        } catch (IOException e) {
            Channels.close(accepted);
            throw e;
        }
    }

    @Override
    public void close() {
        Channels.close(channel);
    }
}

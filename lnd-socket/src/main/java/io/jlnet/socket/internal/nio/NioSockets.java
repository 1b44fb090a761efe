package io.jlnet.socket.internal.nio;

import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.runtime.jvm.BounceBuffer;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Sockets;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The host's TCP, with one selector for a node. */
public final class NioSockets implements Sockets {
    private static final int PORTS_TO_PROBE = 32;

    private final NioPoller poller;
    private final SourcePorts sourcePorts = new SourcePorts();
    /** Whether a closed stream may still have its low port, as it does until the next select. */
    private boolean hasPendingCloses;

    private NioSockets(NioPoller poller) {
        this.poller = poller;
    }

    public static NioSockets open(Scheduler loop) throws LnetException {
        BounceBuffer.prepare();
        try {
            return new NioSockets(new NioPoller(Selector.open(), new IoThreads(loop)));
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot open a selector: " + e.getMessage(), e);
        }
    }

    @Override
    public Poller poller() {
        return poller;
    }

    @Override
    public @Nullable ListeningSocket listen(Endpoint at) throws LnetException {
        return NioListeningSocket.bind(poller, at);
    }

    @Override
    public boolean mayBindLowPorts(InetAddress address) {
        try (SocketChannel probe = SocketChannel.open(Channels.familyOf(address))) {
            probe.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            for (int i = 0; i < PORTS_TO_PROBE; i++) {
                if (tryBind(probe, new Endpoint(address, Endpoint.HIGHEST_LOW_PORT - i))) {
                    return true;
                }
            }
            return false;
        } catch (IOException refused) {
            return false;
        }
    }

    private static boolean tryBind(SocketChannel channel, Endpoint at) throws IOException {
        try {
            channel.bind(Channels.toAddress(at));
            return true;
        } catch (BindException taken) {
            return false;
        }
    }

    @Override
    public Stream dial(InetAddress fromAddress, boolean fromLowPort, Endpoint to, int tos) throws LnetException {
        Endpoint anyPort = new Endpoint(fromAddress, 0);
        Stream stream = fromLowPort ? tryLowPorts(fromAddress, to, tos) : null;
        // A listener on a high port may well take a high port, but one on a low port is not likely to.
        if (stream == null && !(fromLowPort && to.isLow())) {
            stream = tryDial(anyPort, to, tos);
        }
        if (stream == null) {
            throw new LnetException(
                    Reason.NO_ADDRESS,
                    "cannot dial " + to + ": " + anyPort.addressText() + " has no free source port"
                            + (fromLowPort ? " below 1024" : "") + ", or is no longer this host's address");
        }
        return stream;
    }

    private @Nullable Stream tryLowPorts(InetAddress fromAddress, Endpoint to, int tos) throws LnetException {
        if (hasPendingCloses) {
            releaseClosed();
        }
        int port = Endpoint.HIGHEST_LOW_PORT + 1;
        while ((port = sourcePorts.next(fromAddress, to, port)) != SourcePorts.NONE) {
            Endpoint from = new Endpoint(fromAddress, port);
            NioStream stream = tryDial(from, to, tos);
            if (stream != null) {
                sourcePorts.take(from, to);
                stream.onClose(() -> {
                    sourcePorts.release(from, to);
                    hasPendingCloses = true;
                });
                return stream;
            }
        }
        return null;
    }

    /** Returns null if the source port is not available. */
    private @Nullable NioStream tryDial(Endpoint from, Endpoint to, int tos) throws LnetException {
        SocketChannel channel = null;
        NioStream stream = null;
        try {
            channel = SocketChannel.open(Channels.familyOf(from.address()));
            // One low port serves many peers. Given TCP timestamps, Linux also takes it over from TIME_WAIT.
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, from.port() != 0);
            if (tryBind(channel, from)) {
                Channels.configure(channel);
                if (tos >= 0) {
                    channel.setOption(StandardSocketOptions.IP_TOS, tos);
                }
                if (tryConnect(channel, from, to)) {
                    stream = new NioStream(poller, channel, to);
                }
            }
            return stream;
        } catch (LnetException e) {
            throw e;
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot open a socket to " + to + ": " + e.getMessage(), e);
        } finally {
            if (stream == null) {
                Channels.close(channel);
            }
        }
    }

    private static boolean tryConnect(SocketChannel channel, Endpoint from, Endpoint to) throws LnetException {
        try {
            channel.connect(Channels.toAddress(to));
            return true;
        } catch (ConnectException e) {
            throw NioStream.connectFailure(from, to, e);
        } catch (IOException e) {
            // A BindException is a source port in use, or else EACCES from a route that forbids the address.
            if (e instanceof BindException && !Errno.EADDRNOTAVAIL.isRuledOutFor(e, from.address())) {
                return false;
            }
            throw PeerFindings.noIpRoute(
                            to.addressText(),
                            "connecting from " + from.addressText() + " gave '" + e.getMessage() + "'")
                    .toException();
        }
    }

    @Override
    public void releaseClosed() {
        hasPendingCloses = false;
        poller.releaseClosed();
    }

    @Override
    public int cpus() {
        return Runtime.getRuntime().availableProcessors();
    }

    @Override
    public void limitIoThreads(int count) {
        poller.threads.setLimit(count);
    }

    @Override
    public void close() {
        poller.threads.close();
        if (poller.selector.isOpen()) {
            // Only a node that has failed leaves any.
            poller.selector.keys().forEach(key -> Channels.close(key.channel()));
        }
        Channels.close(poller.selector);
    }
}

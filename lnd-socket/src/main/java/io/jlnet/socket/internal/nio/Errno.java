package io.jlnet.socket.internal.nio;

import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The socket errors that share an exception class with another. The JDK keeps no errno, only libc's text for it in the
 * process's locale. So each error is provoked once, to compare with. No probe blocks, or sends a packet off the host.
 */
enum Errno {
    /** A {@link BindException} from a bind, as are EACCES and EADDRNOTAVAIL. */
    EADDRINUSE(BindException.class),
    /** A {@link BindException} from a connect, as is EACCES. */
    EADDRNOTAVAIL(BindException.class),
    /** A {@link ConnectException}, as is ETIMEDOUT. */
    ECONNREFUSED(ConnectException.class),
    /** A plain {@link SocketException}, as are ECONNRESET and others. */
    ENETUNREACH(SocketException.class);

    private static final InetAddress LOOPBACK = Nid.parse("127.0.0.1@tcp").inetAddress();

    private final Class<? extends IOException> type;

    @SuppressWarnings("ImmutableEnumChecker") // A cache.
    private volatile @Nullable String text;

    Errno(Class<? extends IOException> type) {
        this.type = type;
    }

    /** Returns whether a socket on a local address has failed with this error. False if the probe cannot tell. */
    boolean caused(IOException failure, InetAddress local) {
        return type.isInstance(failure) && textOf(failure).equals(text(local));
    }

    /** Returns whether it has failed with another error of the same class. False if the probe cannot tell. */
    boolean isRuledOutFor(IOException failure, InetAddress local) {
        String own = type.isInstance(failure) ? text(local) : null;
        return own != null && !own.equals(textOf(failure));
    }

    private @Nullable String text(InetAddress local) {
        if (text == null) {
            text = probe(this == ENETUNREACH ? LOOPBACK : local);
        }
        return text;
    }

    private @Nullable String probe(InetAddress local) {
        try (SocketChannel first = open(local);
                SocketChannel second = open(local)) {
            first.bind(new InetSocketAddress(local, 0));
            InetSocketAddress taken = (InetSocketAddress) first.getLocalAddress();
            if (this == EADDRNOTAVAIL) {
                // Two sockets on one port, of which the first already has the connection that the second asks for.
                first.setOption(StandardSocketOptions.SO_REUSEADDR, true).connect(taken);
                second.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(taken);
            }
            return provoke(first, second, taken);
        } catch (IOException cannotProbe) {
            return null;
        }
    }

    private @Nullable String provoke(SocketChannel first, SocketChannel second, InetSocketAddress taken) {
        try {
            if (this == EADDRINUSE) {
                second.bind(taken);
            } else if (this == ENETUNREACH) {
                // Linux has no TCP route to a broadcast address, and this is loopback's, 127.255.255.255.
                first.connect(
                        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, -1, -1, -1}), taken.getPort()));
            } else if (!second.connect(taken)) {
                second.finishConnect();
            }
            return null;
        } catch (IOException e) {
            return type.isInstance(e) ? textOf(e) : null;
        }
    }

    private static SocketChannel open(InetAddress local) throws IOException {
        SocketChannel channel = SocketChannel.open(Channels.familyOf(local));
        channel.configureBlocking(false);
        return channel;
    }

    /** With {@code jdk.includeInExceptions=hostInfo}, a colon and the address follow libc's text. */
    private static String textOf(IOException failure) {
        return String.valueOf(failure.getMessage()).split(":", 2)[0];
    }
}

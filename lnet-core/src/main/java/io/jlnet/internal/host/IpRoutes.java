package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the kernel for its route to an address. Connecting a datagram socket only looks that up; nothing is sent. */
public final class IpRoutes {
    private static final int LNET_PORT = 988;

    private IpRoutes() {}

    /** Returns the address that this host would send from. Throws if it has no route. */
    public static InetAddress sourceFor(InetAddress peer) throws IOException {
        return lookUp(null, peer);
    }

    /** Returns whether there is no route to the peer from a local address. */
    public static boolean isMissing(InetAddress own, InetAddress peer) {
        try {
            lookUp(own, peer);
            return false;
        } catch (IOException e) {
            return !(e instanceof BindException);
        }
    }

    /** Returns the words of the route from a local address, as {@code ip} prints it; none if it cannot be told. */
    public static List<String> routeOf(InetAddress own, InetAddress peer) {
        try {
            List<List<String>> lines = IpCommand.run(
                    peer.getAddress().length > 4,
                    List.of("route", "get", AddressText.of(peer), "from", AddressText.of(own)));
            return lines.isEmpty() ? List.of() : lines.get(0);
        } catch (IOException e) {
            return List.of();
        }
    }

    private static InetAddress lookUp(@Nullable InetAddress own, InetAddress peer) throws IOException {
        try (DatagramSocket probe = new DatagramSocket(0, own)) {
            probe.connect(new InetSocketAddress(peer, LNET_PORT));
            return probe.getLocalAddress();
        }
    }
}

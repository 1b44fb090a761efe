package io.jlnet.socket.internal.sockets;

import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Nid;
import java.net.Inet6Address;
import java.net.InetAddress;

/** An IP address and a port. */
public record Endpoint(InetAddress address, int port) {
    public static final int HIGHEST_LOW_PORT = 1023;

    public static Endpoint of(Nid nid, int port) {
        return new Endpoint(nid.inetAddress(), port);
    }

    /** Returns whether the port is one that takes privilege to bind. */
    public boolean isLow() {
        return port <= HIGHEST_LOW_PORT;
    }

    public String addressText() {
        return AddressText.of(address);
    }

    /** Names both ports of a dial, since a firewall may object to either. */
    public String dialledFrom(Endpoint source) {
        return source.port == 0 ? toString() : this + " (dialled from port " + source.port + ")";
    }

    @Override
    public String toString() {
        return (address instanceof Inet6Address ? "[" + addressText() + "]" : addressText()) + ":" + port;
    }
}

package io.jlnet.netty;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;

/** Maps between socket addresses and NIDs. */
final class Addresses {
    private Addresses() {}

    static InetSocketAddress resolved(SocketAddress address) {
        if (!(address instanceof InetSocketAddress inet)) {
            throw new UnsupportedAddressTypeException();
        }
        if (inet.isUnresolved()) {
            throw new UnresolvedAddressException();
        }
        return inet;
    }

    /** A peer behind a router may have an address that is not IP's, which must not stop a server from accepting. */
    static InetSocketAddress of(Nid nid, int port) {
        try {
            return new InetSocketAddress(nid.inetAddress(), port);
        } catch (IllegalStateException e) {
            return new InetSocketAddress(port);
        }
    }

    /** Returns the server at an address, for a client whose node has the given NIDs. */
    static Nid nidOf(InetSocketAddress address, List<Nid> own) {
        Net net = own.stream()
                .map(Nid::net)
                .filter(each -> each.type() == Net.TCP.type())
                .findFirst()
                .orElse(own.isEmpty() ? Net.TCP : own.get(0).net());
        InetAddress host = address.getAddress();
        Nid plain = Nid.of(host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host, net);
        return !own.isEmpty() && own.get(0).isPlain() ? plain : plain.withPort(address.getPort());
    }

    /** Returns the NID that a server channel reports as its own, once bound to a host address. */
    static Nid listeningAt(InetAddress host, List<Nid> own) throws BindException {
        if (own.stream().allMatch(Nid::isClient)) {
            throw new BindException("the node is a client: give it an interface and a port");
        }
        if (host.isLoopbackAddress()
                && !own.stream().allMatch(nid -> nid.inetAddress().isLoopbackAddress())) {
            throw new BindException("cannot listen on loopback alone: the node has " + own);
        }
        return own.stream()
                .filter(nid -> host.isAnyLocalAddress() || host.isLoopbackAddress() || host.equals(nid.inetAddress()))
                .findFirst()
                .orElseThrow(() -> new BindException(host.getHostAddress() + " is no address of the node " + own));
    }
}

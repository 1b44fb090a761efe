package io.jlnet.test.contract;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;

/** The tcp driver on two IPv6 addresses. Loopback has only one, so this runs in a namespace that a test has made. */
class TcpIpv6Contract extends DriverContract {
    @Override
    Ends connect() throws LnetException {
        return Ends.of(node("fd09::1@tcp"), node("fd09::11@tcp"));
    }

    private static Node node(String nid) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(Nid.parse(nid)).withConnsPerPeer(2))
                .start();
    }
}

package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.IpCommand;
import io.jlnet.internal.host.IpRoutes;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Nid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains a peer's silence by a net that is on another interface than the one which leads to the peer. */
final class WrongInterfaceCheck {
    private WrongInterfaceCheck() {}

    /** Returns null if any of the net's interfaces is the route's, or if the route cannot be told. */
    static @Nullable Finding find(ManagedNode node, Nid peer) {
        Finding found = null;
        for (InterfaceStatus local : node.interfaces()) {
            Nid nid = local.settings().nid();
            if (nid.net().equals(peer.net()) && nid.isLarge() == peer.isLarge()) {
                found = find(nid.withoutPort(), local.settings().interfaceName(), peer);
                if (found == null) {
                    return null;
                }
            }
        }
        return found;
    }

    private static @Nullable Finding find(Nid own, String name, Nid peer) {
        // Rails on one subnet have a cause of their own.
        List<String> route = InterfacePairs.isOutsideSubnet(own, peer)
                ? IpRoutes.routeOf(own.inetAddress(), peer.inetAddress())
                : List.of();
        String outgoing = IpCommand.valueOf("dev", route);
        // An address on lo is meant to be reached through other interfaces. For RDMA, a default route says nothing.
        if (outgoing.isEmpty()
                || outgoing.equals(name.split(":", 2)[0])
                || outgoing.equals("lo")
                || name.equals("lo")
                || (peer.net().isRdma() && route.contains("via"))) {
            return null;
        }
        String net = " --net " + peer.net();
        return PeerCause.WRONG_INTERFACE.broken(
                "the net is on an interface that does not lead to " + peer,
                own + " is on " + name + ", but the route to the peer leaves by " + outgoing + "; "
                        + (peer.net().isRdma()
                                ? "RDMA looks for the address only through the device of " + name
                                : "nothing comes back, as when the peer has no route to "
                                        + AddressText.of(own.inetAddress())),
                "put the net on the route's interface: jlnetctl net del" + net + " && jlnetctl net add" + net + " --if "
                        + Shell.quote(outgoing) + ", and name it in the configuration; if " + name + " is meant, "
                        + (peer.net().isRdma()
                                ? "use the peer's address on that fabric"
                                : "give the peer a route back to it, and check the firewalls"));
    }
}

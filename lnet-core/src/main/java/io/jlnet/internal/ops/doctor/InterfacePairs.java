package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the local interfaces from which to check a peer's NID. */
final class InterfacePairs {
    private InterfacePairs() {}

    /** Returns those on its net, or else those on the nets of the gateways to it. */
    static List<InterfaceStatus> leadingTo(ManagedNode node, Nid remote) {
        List<InterfaceStatus> all = node.interfaces();
        List<InterfaceStatus> direct = all.stream()
                .filter(local ->
                        nidOf(local).net().equals(remote.net()) && nidOf(local).isLarge() == remote.isLarge())
                .toList();
        if (!direct.isEmpty()) {
            return direct;
        }
        List<Net> near = gatewaysTo(node, remote.net()).map(Nid::net).toList();
        return all.stream().filter(local -> near.contains(nidOf(local).net())).toList();
    }

    static boolean hasGatewayAmong(ManagedNode node, Net net, Set<Nid> nids) {
        return gatewaysTo(node, net).anyMatch(nids::contains);
    }

    private static Stream<Nid> gatewaysTo(ManagedNode node, Net net) {
        return node.inspect(Admin::routes).stream()
                .map(RouteStatus::route)
                .filter(route -> route.net().equals(net))
                .map(route -> route.gateway());
    }

    private static Nid nidOf(InterfaceStatus local) {
        return local.settings().nid();
    }

    /** Returns whether a path joins two subnets, and each of its ends works on another path. It need not work then. */
    static boolean crossesRails(PathResult path, List<PathResult> all) {
        return all.stream().anyMatch(other -> other.pings() && other.source().equals(path.source()))
                && all.stream().anyMatch(other -> other.pings() && other.remote.equals(path.remote))
                && path.source().net().equals(path.remote.net())
                && isOutsideSubnet(path.source(), path.remote);
    }

    static boolean isOutsideSubnet(Nid local, Nid remote) {
        try {
            NetworkInterface device = NetworkInterface.getByInetAddress(local.inetAddress());
            return device != null
                    && device.getInterfaceAddresses().stream()
                            .filter(held -> held.getAddress().equals(local.inetAddress()))
                            .anyMatch(held -> commonBits(local, remote) < held.getNetworkPrefixLength());
        } catch (SocketException e) {
            return false;
        }
    }

    private static int commonBits(Nid first, Nid second) {
        byte[] one = first.address();
        byte[] other = second.address();
        int at = Arrays.mismatch(one, other);
        return at < 0
                ? one.length * Byte.SIZE
                : at * Byte.SIZE + Integer.numberOfLeadingZeros((one[at] ^ other[at]) << 24);
    }
}

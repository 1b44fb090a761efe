package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Topology;
import java.util.List;
import java.util.function.Predicate;

/** The public part of what an administrator can do. */
final class NodeTopology implements Topology {
    private final ManagedNode node;

    NodeTopology(ManagedNode node) {
        this.node = node;
    }

    @Override
    public PeerTransport transportTo(Nid peer) {
        requireNonNull(peer);
        return node.inspect(admin -> admin.transportTo(peer));
    }

    @Override
    public void addPeer(List<Nid> nids) throws LnetException {
        List<Nid> copy = List.copyOf(nids);
        node.administer(admin -> admin.addPeer(copy, true));
    }

    @Override
    public void removePeer(Nid primary) throws LnetException {
        requireNonNull(primary);
        node.administer(admin -> admin.deletePeer(primary, List.of()));
    }

    @Override
    public void disconnect(Nid peer) {
        requireNonNull(peer);
        node.inspect(admin -> admin.disconnect(peer));
    }

    @Override
    public void addRoute(Net remote, Nid gateway, int hops, int priority) throws LnetException {
        Route route = new Route(remote, gateway, hops, priority);
        node.administer(admin -> admin.addRoute(route));
    }

    @Override
    public void removeRoute(Net remote, Nid gateway) throws LnetException {
        Predicate<Route> named =
                route -> route.net().equals(remote) && route.gateway().equals(gateway);
        if (node.inspect(admin -> admin.deleteRoutes(named)).isEmpty()) {
            throw Finding.refusal(
                    Reason.NO_ROUTE,
                    "this node has no route to " + remote + " through " + gateway,
                    "name the net and the gateway as the route was added");
        }
    }

    @Override
    public void setRouting(boolean on) {
        node.inspect(admin -> {
            admin.set(Setting.ROUTING, on ? 1 : 0);
            return on;
        });
    }
}

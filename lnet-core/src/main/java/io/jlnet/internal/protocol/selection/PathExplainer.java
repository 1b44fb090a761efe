package io.jlnet.internal.protocol.selection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.policy.Rank;
import io.jlnet.internal.protocol.routing.RouteState;
import io.jlnet.internal.protocol.routing.RouteTable;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains why a peer's traffic takes its current path, or why there is none. */
public final class PathExplainer {
    private record Transport(
            Nid peer,
            List<Nid> nids,
            @Nullable Net net,
            @Nullable Nid gateway,
            boolean isDegraded,
            String reason) implements PeerTransport {}

    private final List<? extends LocalEnd> locals;
    private final Ranking ranking;
    private final Selection selection;
    private final RouteTable routes;

    public PathExplainer(List<? extends LocalEnd> locals, Ranking ranking, Selection selection, RouteTable routes) {
        this.locals = locals;
        this.ranking = ranking;
        this.selection = selection;
        this.routes = routes;
    }

    public PeerTransport transportTo(Peer peer) {
        List<Nid> nids = peer.interfaces().stream().map(each -> each.nid).toList();
        List<Path> paths = List.of(ranking.of(peer));
        if (paths.isEmpty()) {
            return routed(nids);
        }
        Path used = paths.get(0);
        Net net = used.local.nid.net();
        if (!used.isHealthy()) {
            Net tried = used.isConnected() && !used.isDown() ? net : null;
            return new Transport(nids.get(0), nids, tried, null, true, "no path is healthy: " + used.trouble());
        }
        Rank rank = ranking.rankOf(used);
        // A pair of equal rank that never worked is no degradation: rails on separate subnets have many such pairs.
        Optional<String> loss = paths.stream()
                .filter(path -> ranking.rankOf(path).compareTo(rank) < (path.hasWorked() ? 1 : 0))
                .flatMap(path -> Stream.ofNullable(path.trouble()))
                .findFirst();
        return new Transport(
                nids.get(0), nids, net, null, loss.isPresent(), loss.orElseGet(() -> whyFirst(paths, nids)));
    }

    private String whyFirst(List<Path> paths, List<Nid> nids) {
        Rank rank = ranking.rankOf(paths.get(0));
        List<Rank> others = paths.stream()
                .map(ranking::rankOf)
                .filter(other -> !other.equals(rank))
                .toList();
        Optional<Path> better = paths.stream()
                .filter(path -> ranking.rankOf(path).compareTo(rank) < 0)
                .findFirst();
        if (better.isPresent()) {
            return better.get() + " is not connected yet";
        }
        if (!others.isEmpty()) {
            return others.stream().anyMatch(rank::beatsByRule) ? "a udsp rule puts it first" : "RDMA comes before TCP";
        }
        if (rank.rdma()) {
            return "the two nodes have only RDMA in common";
        }
        Optional<Nid> offered = nids.stream().filter(nid -> nid.net().isRdma()).findFirst();
        if (offered.isPresent()) {
            return "this node has no interface on " + offered.get().net();
        }
        return locals.stream().anyMatch(local -> local.nid.net().isRdma())
                ? "no RDMA NID of the peer is known"
                : "the two nodes have only TCP in common";
    }

    private PeerTransport routed(List<Nid> nids) {
        PathRequest pathRequest = new PathRequest();
        pathRequest.set(Nid.ANY, nids.get(0), PathConstraint.PREFER_DESTINATION);
        if (!selection.choose(pathRequest, null)) {
            return new Transport(
                    nids.get(0), nids, null, null, true, whyNoPath(pathRequest).detail());
        }
        Path path = requireNonNull(pathRequest.path);
        Net remote = requireNonNull(pathRequest.target).nid.net();
        Optional<String> loss = deadRoutes(remote).findFirst();
        String reason = loss.orElse(remote + " is reached through a gateway");
        return new Transport(nids.get(0), nids, path.local.nid.net(), path.remote.nid, loss.isPresent(), reason);
    }

    private Stream<String> deadRoutes(Net net) {
        return routes.to(net).stream()
                .filter(state -> state.trouble() != null)
                .map(state -> "the " + state.route + " is down: " + state.trouble());
    }

    /** Says why {@link Selection#choose} found nothing. */
    public Fault whyNoPath(PathRequest pathRequest) {
        Nid source = pathRequest.source;
        Net net = pathRequest.destination.net();
        List<RouteState> candidates = routes.to(net);
        if (source != Nid.ANY && locals.stream().noneMatch(local -> local.nid.equals(source))) {
            return new Fault(Reason.NO_SUCH_NET, "the source " + source + " is not a NID of this node");
        }
        if (!candidates.isEmpty() && !pathRequest.destination.isPlain()) {
            return noRoute(
                    pathRequest.destination + " is behind a gateway, and a routed message cannot name a port",
                    "give this node an interface on net " + net + ", or run that peer without a port");
        }
        if (!candidates.isEmpty() && deadRoutes(net).count() == candidates.size()) {
            return noRoute(
                    deadRoutes(net).limit(4).collect(Collectors.joining("; ")),
                    "check that the gateway " + candidates.get(0).route.gateway()
                            + " answers a ping, has routing on, and has an interface up on " + net);
        }
        if (pathRequest.constraint == PathConstraint.EXACT_PAIR && selection.isOwnGateway(pathRequest.destination)) {
            return noRoute(
                    pathRequest.destination + " is the gateway's own NID, which it does not route to",
                    "name the gateway's NID on this node's net");
        }
        if (source != Nid.ANY && !source.net().equals(net)) {
            String more = candidates.isEmpty() ? "" : ", nor on that of a live gateway to it";
            return noRoute("the source " + source + " is not on net " + net + more, "name another source, or none");
        }
        if (locals.stream().anyMatch(local -> local.nid.net().equals(net))) {
            String family = pathRequest.destination.isLarge() ? "IPv6" : "IPv4";
            String who = source == Nid.ANY ? "this node has no " : "the source " + source + " is not an ";
            return noRoute(
                    who + family + " NID on net " + net,
                    "send from an " + family + " NID; add one with Node.addNet or 'jlnetctl net add --nid'");
        }
        String nets = locals.stream()
                .map(each -> each.nid.net().toString())
                .distinct()
                .collect(Collectors.joining(", "));
        return noRoute(
                "this node has no interface on net " + net + ", only on " + nets,
                "check the net number; then add the net (Node.addNet, or 'jlnetctl net add --net " + net
                        + " --if NAME') or a route (Topology.addRoute, or 'jlnetctl route add --net " + net
                        + " --gateway NID')");
    }

    private Fault noRoute(String descr, String fix) {
        String own = locals.stream().map(each -> each.nid.toString()).limit(8).collect(Collectors.joining(", "));
        return Fault.of(PeerCause.NO_ROUTE.broken(descr, "nothing was sent; this node has " + own, fix));
    }
}

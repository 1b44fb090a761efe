package io.jlnet.internal.protocol.selection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.internal.protocol.routing.RouteState;
import io.jlnet.internal.protocol.routing.RouteTable;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the path for each message: a direct one if the peer shares a net with this node, or else a gateway's. */
public final class Selection {
    private final PeerTable peers;
    private final Ranking ranking;
    private final RouteTable routes;
    private final Rules rules;
    private long turns;

    public Selection(PeerTable peers, Ranking ranking, RouteTable routes, Rules rules) {
        this.peers = peers;
        this.ranking = ranking;
        this.routes = routes;
        this.rules = rules;
    }

    /** Fills in the path and the target, or returns false. It allocates nothing. */
    public boolean choose(PathRequest pathRequest, @Nullable Path avoided) {
        PeerInterface named = peers.get(
                pathRequest.constraint == PathConstraint.ANY_PATH
                        ? peers.successorOf(pathRequest.destination)
                        : pathRequest.destination);
        Path[] paths = ranking.of(named.peer());
        Path direct = paths.length == 0 ? null : chooseDirect(paths, pathRequest, named, avoided);
        if (direct != null) {
            if (pathRequest.path != direct || pathRequest.target != direct.remote) {
                pathRequest.path = direct;
                pathRequest.target = direct.remote;
            }
            return true;
        }
        return chooseRouted(pathRequest, named, avoided);
    }

    private static @Nullable Path chooseDirect(
            Path[] paths, PathRequest pathRequest, PeerInterface named, @Nullable Path avoided) {
        Peer peer = named.peer();
        boolean free = pathRequest.constraint == PathConstraint.ANY_PATH && peer.takesAnyPath();
        if (free && pathRequest.source == Nid.ANY) {
            return leastLoaded(paths, null, Nid.ANY, avoided);
        }
        Path asked = first(paths, pathRequest.source, named, avoided);
        if (!pathRequest.allowsOtherNids() || !peer.isMultiRail()) {
            return asked;
        }
        if (asked == null || !asked.isHealthy()) {
            return leastLoaded(paths, null, Nid.ANY, avoided);
        }
        // A response stays on the net that the peer chose, since the peer may know of a fault that this node does not.
        return free ? leastLoaded(paths, named.nid.net(), Nid.ANY, avoided) : asked;
    }

    private static @Nullable Path first(Path[] paths, Nid source, PeerInterface remote, @Nullable Path avoided) {
        for (Path path : paths) {
            if (path.remote == remote && path != avoided && leavesFrom(path, source)) {
                return path;
            }
        }
        return null;
    }

    /** Returns the least loaded matching path from the best tier that has one. */
    private static @Nullable Path leastLoaded(Path[] paths, @Nullable Net net, Nid source, @Nullable Path avoided) {
        Path best = null;
        for (Path path : paths) {
            if (best != null && path.tier != best.tier) {
                break;
            }
            if (path != avoided
                    && (net == null || net.equals(path.local.nid.net()))
                    && leavesFrom(path, source)
                    && (best == null || isLessLoaded(path, best))) {
                best = path;
            }
        }
        return best;
    }

    private static boolean leavesFrom(Path path, Nid source) {
        return source == Nid.ANY || source.equals(path.local.nid);
    }

    /** Balances by bytes, not by messages. Otherwise alternating small and large ones would each keep to one rail. */
    private static boolean isLessLoaded(Path path, Path other) {
        return path.load != other.load ? path.load < other.load : path.carried < other.carried;
    }

    private boolean chooseRouted(PathRequest pathRequest, PeerInterface named, @Nullable Path avoided) {
        if (!named.nid.isPlain()) {
            return false;
        }
        if (routeTo(named, pathRequest, avoided)) {
            return true;
        }
        if (pathRequest.allowsOtherNids()) {
            for (PeerInterface other : named.peer().interfaces()) {
                if (other != named && routeTo(other, pathRequest, avoided)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean routeTo(PeerInterface target, PathRequest pathRequest, @Nullable Path avoided) {
        // A peer that does not know our other NIDs must always see the same source NID.
        boolean keepsSource = pathRequest.constraint != PathConstraint.PREFER_DESTINATION
                && !target.peer().takesAnyPath();
        Nid source = pathRequest.source == Nid.ANY && keepsSource ? target.routedFrom : pathRequest.source;
        Path path = throughGateway(target, pathRequest, source, avoided);
        // A response over an unhealthy path is better than one from a NID that the peer does not know as ours.
        boolean mayMove = pathRequest.source == Nid.ANY || target.peer().isMultiRail();
        if ((path == null || (mayMove && !path.isHealthy()))
                && source != Nid.ANY
                && pathRequest.constraint != PathConstraint.EXACT_PAIR) {
            path = throughGateway(target, pathRequest, Nid.ANY, avoided);
        }
        if (path == null) {
            return false;
        }
        if (pathRequest.source == Nid.ANY && keepsSource) {
            target.routedFrom = path.local.nid;
        }
        pathRequest.path = path;
        // A gateway disconnects on a message for its own NID on another net.
        pathRequest.target = path.remote.peer() == target.peer() ? path.remote : target;
        return true;
    }

    private @Nullable Path throughGateway(
            PeerInterface target, PathRequest pathRequest, Nid source, @Nullable Path avoided) {
        Nid destination = target.nid;
        List<RouteState> candidates = routes.to(destination.net());
        RouteState chosen = null;
        Path best = null;
        long bestCost = Long.MAX_VALUE;
        for (int i = 0; i < candidates.size(); i++) {
            RouteState each = candidates.get(i);
            Path path = each.trouble() == null ? toGateway(each.gateway.nid, source, avoided) : null;
            if (path != null
                    && pathRequest.constraint == PathConstraint.EXACT_PAIR
                    && path.remote.peer() == target.peer()) {
                continue;
            }
            long cost = path == null ? Long.MAX_VALUE : costOf(each.route, path, destination);
            if (path != null
                    && (chosen == null
                            || cost < bestCost
                            || (cost == bestCost && isDue(each, path, chosen, requireNonNull(best))))) {
                chosen = each;
                best = path;
                bestCost = cost;
            }
        }
        if (chosen != null) {
            chosen.lastTurn = ++turns;
        }
        return best;
    }

    private long costOf(Route route, Path path, Nid destination) {
        return (path.isHealthy() ? 0 : 2L << 40)
                | (rules.prefersGateway(destination, route.gateway()) ? 0 : 1L << 40)
                | route.cost();
    }

    private static boolean isDue(RouteState route, Path path, RouteState other, Path otherPath) {
        return path.load != otherPath.load ? path.load < otherPath.load : route.lastTurn < other.lastTurn;
    }

    /** Returns whether a NID is that of a gateway to its net. */
    boolean isOwnGateway(Nid nid) {
        return routes.to(nid.net()).stream().anyMatch(way -> peers.isSamePeer(way.gateway.nid, nid));
    }

    /** Returns the best path to any NID that a gateway has on the net of this one. */
    public @Nullable Path toGateway(Nid gateway, Nid source, @Nullable Path avoided) {
        return leastLoaded(ranking.of(peers.get(gateway).peer()), gateway.net(), source, avoided);
    }
}

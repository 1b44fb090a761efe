package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Climbs the layers between each interface of a node and each of a peer's, and sees where they stop. Off the loop. */
public final class PeerCheck {
    /** Each silent pair holds a credit of its interface. */
    static final int MOST_PAIRS = 64;

    /** Lets a node that lives for one call bring up the interface that leads to a NID. */
    public interface Sources {
        Sources FIXED = remote -> {};

        void prepareFor(Nid remote) throws LnetException;
    }

    private final ManagedNode node;
    private final Duration timeout;
    private final Sources sources;
    private final TemporaryPeers visit;
    private final List<PathResult> climbs = new ArrayList<>();
    /** The peer's NIDs, as far as they are known. */
    private final Set<Nid> remotes = new LinkedHashSet<>();

    private PeerCheck(ManagedNode node, Duration timeout, Sources sources, TemporaryPeers visit) {
        this.node = node;
        this.timeout = timeout;
        this.sources = sources;
        this.visit = visit;
    }

    /** Returns how long {@link #climb} can take, with this time-out for each answer. */
    public static Duration longest(Duration timeout) {
        return TransferChecks.BUDGET.plus(timeout.multipliedBy(13));
    }

    public static List<PathResult> climb(ManagedNode node, Nid peer, Duration timeout, Sources sources)
            throws InterruptedException {
        try (TemporaryPeers visit = new TemporaryPeers(node)) {
            return new PeerCheck(node, timeout, sources, visit).climb(peer);
        }
    }

    private List<PathResult> climb(Nid peer) throws InterruptedException {
        node.peers().stream()
                .map(known -> known.interfaces().stream()
                        .map(PeerStatus.Interface::nid)
                        .toList())
                .filter(nids -> nids.contains(peer))
                .forEach(remotes::addAll);
        ping(pair(peer, true));
        List<PathResult> others = new ArrayList<>();
        for (Nid remote : remotes) {
            // Another host's loopback address would lead to this one.
            if (!remote.equals(peer) && (isLoopback(peer) || !isLoopback(remote))) {
                others.addAll(pair(remote, false));
            }
        }
        ping(others);
        climbs.stream()
                .filter(climb -> !climb.pings() && InterfacePairs.crossesRails(climb, climbs))
                .forEach(climb -> climb.excuse("the two are on different subnets, and each works with another"));
        TransferChecks.climb(node, climbs.stream().filter(PathResult::pings).toList(), timeout);
        return climbs;
    }

    private static boolean isLoopback(Nid nid) {
        boolean isIp = nid.net().type() == Net.TCP.type() || nid.net().type() == Net.O2IB.type();
        return isIp && nid.inetAddress().isLoopbackAddress();
    }

    /** Lists the pairs that end at a NID, and returns those that are to be pinged. */
    private List<PathResult> pair(Nid remote, boolean named) {
        PathResult alone = new PathResult(null, remote);
        if (!named && InterfacePairs.hasGatewayAmong(node, remote.net(), remotes)) {
            alone.leave("the peer is a gateway to " + remote.net() + ", and does not route to itself");
            list(List.of(alone));
            return List.of();
        }
        try {
            sources.prepareFor(remote);
        } catch (LnetException e) {
            alone.stop(e);
            if (!named) {
                alone.excuse("this host has no way to that NID");
            }
            list(List.of(alone));
            return List.of();
        }
        List<PathResult> pairs = InterfacePairs.leadingTo(node, remote).stream()
                .map(local -> new PathResult(local, remote))
                .toList();
        if (!pairs.isEmpty()) {
            return list(pairs);
        }
        List<PathResult> listed = list(List.of(alone));
        if (named) {
            // The ping's failure says what is missing.
            return listed;
        }
        alone.leave("this node has no interface on " + remote.net() + ", and no route to it");
        return List.of();
    }

    private List<PathResult> list(List<PathResult> more) {
        List<PathResult> fitting = more.subList(0, Math.min(more.size(), MOST_PAIRS - climbs.size()));
        climbs.addAll(fitting);
        if (fitting.size() < more.size()) {
            climbs.get(MOST_PAIRS - 1).leave("only the first " + MOST_PAIRS + " pairs are examined");
        }
        return fitting;
    }

    private void ping(List<PathResult> chosen) throws InterruptedException {
        Map<PathResult, CompletableFuture<PeerInfo>> answers = new LinkedHashMap<>();
        for (PathResult climb : chosen) {
            Finding down = climb.local == null ? null : node.downReason(climb.source());
            if (down == null) {
                visit.add(climb.remote);
                answers.put(climb, node.ping(climb.remote, climb.source(), timeout));
            } else {
                climb.stop(down.toException());
            }
        }
        for (var answer : answers.entrySet()) {
            try {
                List<Nid> nids = answer.getValue().get().nids();
                remotes.addAll(nids);
                nids.forEach(visit::add);
                answer.getKey().pinged();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof LnetException failure)) {
                    throw new IllegalStateException("a ping broke down", e);
                }
                answer.getKey().stop(CauseRefiner.of(node, failure, timeout));
            }
        }
    }
}

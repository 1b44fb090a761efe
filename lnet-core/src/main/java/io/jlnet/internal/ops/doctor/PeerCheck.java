package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Checks each layer between each of a node's interfaces and each of a peer's. Blocks, so not for the loop. */
public final class PeerCheck {
    /** Bounded, because each unanswered ping holds a credit of its interface. */
    static final int MAX_PAIRS = 64;

    private final ManagedNode node;
    private final Duration timeout;
    private final PeerSources sources;
    private final TemporaryPeers temporaryPeers;
    private final List<PathResult> paths = new ArrayList<>();
    /** The peer's NIDs, as far as they are known. */
    private final Set<Nid> remotes = new LinkedHashSet<>();

    private PeerCheck(ManagedNode node, Duration timeout, PeerSources sources, TemporaryPeers temporaryPeers) {
        this.node = node;
        this.timeout = timeout;
        this.sources = sources;
        this.temporaryPeers = temporaryPeers;
    }

    /** Returns how long a check can take, with this time-out for each answer. */
    public static Duration longest(Duration timeout) {
        return TransferChecks.BUDGET
                .plus(IpChecks.BUDGET)
                .plus(IpChecks.LONGEST)
                .plus(timeout.multipliedBy(13));
    }

    public static List<PathResult> run(ManagedNode node, Nid peer, Duration timeout, PeerSources sources)
            throws InterruptedException {
        try (TemporaryPeers temporaryPeers = new TemporaryPeers(node)) {
            return new PeerCheck(node, timeout, sources, temporaryPeers).run(peer);
        }
    }

    private List<PathResult> run(Nid peer) throws InterruptedException {
        node.peers().stream()
                .map(known -> known.interfaces().stream()
                        .map(PeerStatus.Interface::nid)
                        .toList())
                .filter(nids -> nids.contains(peer))
                .forEach(remotes::addAll);
        ping(addPathsTo(peer, true));
        List<PathResult> others = new ArrayList<>();
        for (Nid remote : remotes) {
            // Another host's loopback address would lead to this one.
            if (!remote.equals(peer) && (isLoopback(peer) || !isLoopback(remote))) {
                others.addAll(addPathsTo(remote, false));
            }
        }
        ping(others);
        paths.stream()
                .filter(path -> !path.pings() && InterfacePairs.crossesRails(path, paths))
                .forEach(path -> path.downgradeToNote("the two are on different subnets, and each works with another"));
        paths.stream().filter(PathResult::pings).forEach(path -> TranslationCheck.run(node, path));
        TransferChecks.run(node, paths.stream().filter(PathResult::pings).toList(), timeout);
        return paths;
    }

    private static boolean isLoopback(Nid nid) {
        boolean isIp = nid.net().type() == Net.TCP.type() || nid.net().type() == Net.O2IB.type();
        return isIp && nid.inetAddress().isLoopbackAddress();
    }

    /** Records the paths to a NID, and returns those to ping. */
    private List<PathResult> addPathsTo(Nid remote, boolean named) {
        PathResult unpaired = new PathResult(null, remote);
        try {
            sources.prepareFor(remote);
        } catch (LnetException e) {
            unpaired.onPingFailed(e);
            if (!named) {
                unpaired.downgradeToNote("this host has no way to that NID");
            }
            addPaths(List.of(unpaired));
            return List.of();
        }
        if (!named && InterfacePairs.hasGatewayAmong(node, remote.net(), remotes)) {
            unpaired.setRemark("the peer is a gateway to " + remote.net() + ", and does not route to itself");
            addPaths(List.of(unpaired));
            return List.of();
        }
        List<PathResult> pairs = InterfacePairs.leadingTo(node, remote).stream()
                .filter(local -> sources.includes(local.settings().nid()))
                .map(local -> new PathResult(local, remote))
                .toList();
        if (!pairs.isEmpty()) {
            return addPaths(pairs);
        }
        List<PathResult> added = addPaths(List.of(unpaired));
        if (!InterfacePairs.leadingTo(node, remote).isEmpty()) {
            unpaired.onPingFailed(Finding.refusal(
                    Reason.NO_ROUTE,
                    "the source is neither on " + remote.net() + " nor on the net of a gateway to it",
                    "name another --source, or none"));
            if (!named) {
                paths.remove(unpaired);
            }
            return List.of();
        }
        if (named) {
            // The ping's failure says what is missing.
            return added;
        }
        unpaired.setRemark("this node has no interface on " + remote.net() + ", and no route to it");
        return List.of();
    }

    private List<PathResult> addPaths(List<PathResult> more) {
        List<PathResult> fitting = more.subList(0, Math.min(more.size(), MAX_PAIRS - paths.size()));
        paths.addAll(fitting);
        if (fitting.size() < more.size()) {
            paths.get(MAX_PAIRS - 1).setRemark("only the first " + MAX_PAIRS + " pairs are examined");
        }
        return fitting;
    }

    private void ping(List<PathResult> chosen) throws InterruptedException {
        Map<PathResult, CompletableFuture<PeerInfo>> answers = new LinkedHashMap<>();
        for (PathResult path : chosen) {
            Finding down = path.local == null ? null : node.downReason(path.source());
            if (down == null && path.local != null && !sources.mayDial(path.source())) {
                IpChecks.upToAddress(path);
            } else if (down == null) {
                temporaryPeers.add(path.remote);
                answers.put(path, node.ping(path.remote, path.source(), timeout));
            } else {
                path.onPingFailed(down.toException());
            }
        }
        for (var answer : answers.entrySet()) {
            try {
                List<Nid> nids = answer.getValue().get().nids();
                remotes.addAll(nids);
                nids.forEach(temporaryPeers::add);
                answer.getKey().onPingAnswered();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof LnetException failure)) {
                    throw new IllegalStateException("a ping failed unexpectedly", e);
                }
                answer.getKey().onPingFailed(CauseRefiner.of(node, failure, timeout));
            }
        }
    }
}

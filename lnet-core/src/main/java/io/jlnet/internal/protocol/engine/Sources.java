package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.internal.protocol.selection.PathConstraint;
import io.jlnet.internal.protocol.selection.PathRequest;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** For a node that names no interface: finds the one that routes to each peer NID, while its operations wait. */
public final class Sources {

    private static final int MAX_BACKGROUND_LOOK_UPS = 1024;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Engine engine;
    /** The look-ups under way, with the operations that wait for each. */
    private final Map<Nid, LinkedQueue<Operation.Entry>> underWay = new HashMap<>();

    /** The connected peers with a NID that has no source. Its rail may only be down for now. */
    private final Set<Peer> incomplete = new LinkedHashSet<>();

    private final Timer retry = new Timer(this::retry);

    private boolean on;

    Sources(Engine engine) {
        this.engine = engine;
    }

    /** Once it is off, waiting operations go by the interfaces that the node has then. */
    public void setOn(boolean automatic) {
        on = automatic;
        engine.paths.ranking.pairBySource(automatic);
        engine.paths.rankAgain();
    }

    /** Returns the tcp twin of an o2ib NID that this host has no RDMA for, and otherwise the NID itself. */
    Nid substituteFor(Nid nid) {
        PeerInterface remote = on && nid.net().isRdma() ? engine.peers.find(nid) : null;
        return remote == null || remote.twin == null ? nid : remote.twin;
    }

    /** Returns whether the operation has to wait for a look-up, after which it is resumed or failed. */
    boolean holds(Operation.Entry waiter, PathRequest request) {
        if (!on || engine.closing || !isIp(request.destination.net())) {
            return false;
        }
        boolean anyPath = request.constraint == PathConstraint.ANY_PATH;
        PeerInterface remote =
                engine.peers.get(anyPath ? engine.peers.successorOf(request.destination) : request.destination);
        boolean known = remote.hasSource();
        if (known && underWay.isEmpty()) {
            return false;
        }
        Path[] paths = engine.paths.ranking.of(remote.peer());
        boolean connected = paths.length > 0 && paths[0].isConnected();
        boolean mayGo = known
                ? connected || !underWay.containsKey(remote.nid)
                : (anyPath && connected && remote.peer().isMultiRail())
                        || !engine.paths.routes.to(remote.nid.net()).isEmpty();
        if (!mayGo) {
            lookUp(remote, true).add(waiter);
        }
        return !mayGo;
    }

    private static boolean isIp(Net net) {
        return net.isRdma() || net.type() == Net.TCP.type();
    }

    /** The route may have changed. */
    void onDown(PeerInterface remote) {
        if (remote.hasSource()) {
            lookUpInBackground(remote);
        }
    }

    /** Looks up the NIDs that discovery has brought. */
    void review(Peer peer) {
        if (!on || !peer.isMultiRail()) {
            return;
        }
        // The loopback address of a peer on another host would lead to this one.
        boolean isLocal =
                peer.interfaces().stream().anyMatch(each -> each.source != null && isLoopback(each.source.nid));
        for (PeerInterface remote : peer.interfaces()) {
            Long askedAt = remote.sourceAskedAt;
            if (!remote.hasSource() && isIp(remote.nid.net()) && (isLocal || !isLoopback(remote.nid))) {
                if (askedAt == null || engine.loop.now() - askedAt >= RETRY_NANOS) {
                    lookUpInBackground(remote);
                }
                if (peer.isConnected() && incomplete.add(peer) && !retry.isSet()) {
                    engine.loop.schedule(retry, RETRY_NANOS);
                }
            }
        }
    }

    private void retry() {
        incomplete.forEach(engine.peers::noteChange);
        incomplete.clear();
    }

    private static boolean isLoopback(Nid nid) {
        int length = nid.address().length;
        return (length == 4 || length == 16) && nid.inetAddress().isLoopbackAddress();
    }

    private void lookUpInBackground(PeerInterface remote) {
        if (on && !engine.closing && underWay.size() < MAX_BACKGROUND_LOOK_UPS) {
            lookUp(remote, false);
        }
    }

    private LinkedQueue<Operation.Entry> lookUp(PeerInterface remote, boolean awaited) {
        Nid nid = remote.nid;
        LinkedQueue<Operation.Entry> waiting = underWay.get(nid);
        if (waiting == null) {
            waiting = new LinkedQueue<>();
            underWay.put(nid, waiting);
            remote.sourceAskedAt = engine.loop.now();
            // The failure of a background look-up may be its bound, so those who joined it get their own.
            requireNonNull(engine.locator)
                    .findSource(nid, awaited, source -> onFound(nid, source), why -> end(nid, awaited ? why : null));
        }
        return waiting;
    }

    private void onFound(Nid nid, Nid source) {
        PeerInterface remote = engine.peers.find(nid);
        if (on && remote != null) {
            if (source.net().equals(nid.net())) {
                LocalInterface local = engine.interfaces.find(source);
                remote.twin = null;
                if (remote.source != local) {
                    remote.source = local;
                    remote.peer().changed();
                }
            } else if (!remote.hasSource()) {
                // Otherwise its RDMA rail is only down for now, and the route leads over another interface.
                remote.twin = tcpNidOf(remote);
            }
        }
        end(nid, null);
    }

    /** A discovered peer may have its tcp NID at another address. */
    private static Nid tcpNidOf(PeerInterface rdma) {
        Nid twin = Twins.of(rdma.nid);
        List<Nid> known = rdma.peer().interfaces().stream()
                .filter(each -> !each.nid.net().isRdma() && each.hasSource())
                .map(each -> each.nid)
                .toList();
        return known.isEmpty() || known.contains(twin) ? twin : known.get(0);
    }

    private void end(Nid nid, @Nullable Fault why) {
        LinkedQueue<Operation.Entry> waiting = underWay.remove(nid);
        for (Operation.Entry each; waiting != null && (each = waiting.poll()) != null; ) {
            if (why == null || !on) {
                each.operation.resume();
            } else {
                each.operation.refuse(why);
            }
        }
    }

    void close() {
        List.copyOf(underWay.keySet()).forEach(nid -> end(nid, Engine.CLOSED));
    }
}

package io.jlnet.test.sim;

import io.jlnet.internal.protocol.credits.CreditPool;
import io.jlnet.internal.protocol.credits.PeerCredits;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.routing.RouterPool;
import io.jlnet.internal.protocol.status.CreditStatus;
import java.util.ArrayList;
import java.util.List;

/** Counts an engine's credits, between the steps of its loop. */
final class CreditAudit {
    private final Incarnation node;
    /** Removed ones too, since their messages take a while to end. */
    private final List<LocalInterface> locals = new ArrayList<>();

    CreditAudit(Incarnation node) {
        this.node = node;
        locals.addAll(node.engine.interfaces.all());
    }

    void watch(LocalInterface local) {
        locals.add(local);
    }

    /** Whatever has a peer's credit has one of an interface, waits for it or is excused; and likewise in a router. */
    void checkConserved() {
        int ofPeers = 0;
        int ofSenders = 0;
        for (Peer peer : node.engine.peers.peers()) {
            for (PeerInterface remote : peer.interfaces()) {
                ofPeers += held(remote.credits, remote.nid);
                ofSenders += held(remote.routerCredits, remote.nid);
            }
        }
        int atInterfaces = 0;
        for (LocalInterface local : locals) {
            atInterfaces +=
                    held(local.credits, local.nid) + local.credits.waiting().size() + local.outstanding.uncovered();
        }
        int atPools = 0;
        for (RouterPool pool : node.engine.forwarder.pools()) {
            atPools += held(pool.credits, pool.count) + pool.credits.waiting().size();
        }
        requireEqual(ofPeers, atInterfaces, "peer credits are held, but the interfaces know of");
        requireEqual(ofSenders, atPools, "senders' router credits are held, but the pools know of");
    }

    private int held(CreditPool<?> pool, Object owner) {
        return held(pool.status(), pool.waiting().size(), owner);
    }

    private int held(PeerCredits<?> credits, Object owner) {
        return held(credits.status(), credits.waitingCount(), owner);
    }

    private int held(CreditStatus status, int waiting, Object owner) {
        int held = status.max() - status.available() - waiting;
        node.context.require(
                held > 0 || (held == 0 && waiting == 0),
                Check.CREDITS,
                () -> node.machine + " holds " + held + " credits of " + owner + ", which has " + status);
        return held;
    }

    private void requireEqual(int one, int other, String words) {
        node.context.require(one == other, Check.CREDITS, () -> node.machine + ": " + one + " " + words + " " + other);
    }

    /** Returns what is not back yet, or null. */
    String outstanding() {
        for (Peer peer : node.engine.peers.peers()) {
            for (PeerInterface remote : peer.interfaces()) {
                if (!remote.credits.isIdle() || !remote.routerCredits.isIdle()) {
                    return node.machine + " holds credits of " + remote.nid;
                }
                for (Path path : remote.paths()) {
                    if (path.longUnderWay != 0) {
                        return node.machine + " counts " + path.longUnderWay + " long messages on the path " + path;
                    }
                    if ((path.load | path.movable | path.urgent | path.held | path.waitingForInterface) != 0) {
                        return node.machine + " counts messages on the path " + path
                                + ": load, movable, urgent, held, waiting "
                                + List.of(path.load, path.movable, path.urgent, path.held, path.waitingForInterface);
                    }
                }
            }
        }
        return null;
    }
}

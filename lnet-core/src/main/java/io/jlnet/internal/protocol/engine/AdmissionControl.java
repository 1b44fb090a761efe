package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerLimit;
import io.jlnet.internal.protocol.selection.PathRequest;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies the limits and the allow-list to peers and messages. It allocates only when it refuses. */
public final class AdmissionControl {
    private final Engine engine;
    private final PeerLimit peerLimit;
    private Predicate<Nid> allowed = nid -> true;

    AdmissionControl(Engine engine) {
        this.engine = engine;
        this.peerLimit = new PeerLimit(engine.peers, engine.loop, engine.guards);
    }

    /** Drivers apply the allow-list to directly connected peers. This applies it to peers behind routers. */
    public void allowOnly(Predicate<Nid> peers) {
        allowed = peers;
    }

    /** Returns why a NID cannot enter the peer table, or null if it is there or may be added. */
    public @Nullable Fault refusalFor(Nid nid) {
        return !peerLimit.isReached()
                        || engine.peers.find(engine.peers.successorOf(nid)) != null
                        || engine.interfaces.find(nid) != null
                ? null
                : peerLimit.admit(List.of(nid));
    }

    /** As {@link #refusalFor(Nid)}. A transfer mostly goes where it went before, and that NID is in the table. */
    @Nullable
    Fault refusalFor(PathRequest request) {
        Path last = request.path;
        return last != null && !last.isForgotten() && last.remote.nid.equals(request.destination)
                ? null
                : refusalFor(request.destination);
    }

    /** Returns whether every NID of a list is in the peer table or may be added. */
    public boolean admitsAll(List<Nid> nids) {
        return peerLimit.admit(nids) == null;
    }

    /** Returns why an outgoing request may not take its chosen path, or null. */
    @Nullable
    Fault refusalToSend(Message message) {
        Nid target = message.header.destination;
        if (message.isRouted && !allowed.test(target)) {
            return Fault.notAllowed(target);
        }
        return message.header.portal != 0 && isQueueFull(message.path())
                ? engine.guards.refuse(Limit.QUEUED_MESSAGES, "a message to " + message.peer)
                : null;
    }

    /** Returns whether to accept a request that is addressed to this node. */
    boolean admitsRequest(IncomingMessage request) {
        Header header = request.header;
        if (!header.source.equals(request.sender) && request.local().nid != Nid.LO) {
            if (!isSourcePossible(request)) {
                return false;
            }
            if (!allowed.test(header.source)) {
                return deny(request, "that is not on the allow-list");
            }
        }
        if (isQueueFull(request.path()) && (header.type == MessageType.GET || header.wantsAck())) {
            engine.guards.refuse(
                    Limit.QUEUED_MESSAGES,
                    "a request from " + request.sender + ", which has too many responses queued");
            return false;
        }
        return true;
    }

    /**
     * Rejects a source NID that must be forged. One on another net cannot be checked, since any neighbour may be a
     * router. But a node on the arrival net needs no router, and this node sends nothing to itself through others.
     */
    boolean isSourcePossible(IncomingMessage request) {
        Nid source = request.header.source;
        Nid hop = request.sender;
        if (source.equals(hop)) {
            return true;
        }
        if (source.net().equals(Net.LO) || engine.interfaces.find(source) != null) {
            return deny(request, "that is a NID of this node");
        }
        return !source.net().equals(request.local().nid.net())
                || request.remote().peer().isGateway
                || engine.peers.isSamePeer(hop, source)
                || deny(request, "that is another node on the same net");
    }

    private boolean deny(IncomingMessage request, String why) {
        engine.guards.deny("a request from " + request.sender + " in the name of " + request.header.source, why);
        return false;
    }

    /** Returns whether a message that has no buffer yet may wait for one. */
    boolean admitsDeferral(IncomingMessage incoming) {
        if (hasUsedItsShare(incoming.path().held, engine.counters.deferred, Limit.DEFERRED_MESSAGES)) {
            engine.guards.refuse(Limit.DEFERRED_MESSAGES, "to hold a message from " + incoming.sender);
            return false;
        }
        return true;
    }

    /** A peer that stays within its credits has no queue, so other peers cannot get it refused. */
    private boolean isQueueFull(Path path) {
        int waiting = path.peerCredits.waitingCount();
        return waiting > 0 && hasUsedItsShare(waiting, engine.sender.underWay(), Limit.QUEUED_MESSAGES);
    }

    /** A peer may use only as much as is still free, so some of the limit is always left for the others. */
    private boolean hasUsedItsShare(long own, long ofAll, Limit limit) {
        return own >= engine.guards.limit(limit) - ofAll;
    }

    /** Returns whether the current event's request came from its source itself, or through a gateway to that net. */
    public boolean hasTrustedSource(MatchEvent current) {
        Nid hop = engine.event.lastHop();
        return engine.peers.isSamePeer(hop, current.source())
                || engine.paths.routes.leadsTo(hop, current.source().net());
    }
}

package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.connection.Connection;
import io.jlnet.o2ib.internal.connection.ConnectionSet;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.Layout;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections to one NID, the handshakes that may add to them, and the messages that wait for the first. */
final class RdmaPeer {
    private static final Logger LOG = LoggerFactory.getLogger(RdmaPeer.class);

    final RdmaLink link;
    final Nid nid;
    /** The parameters to offer, lowered after the peer's rejections. */
    ConnectionParams params;
    /** The peer's last known incarnation, or 0. */
    long stamp;

    /** Whether this client's link dials it as the address's plain NID. */
    boolean asPlainNid;

    private final LocalSide local;
    private final ConnectionSet connections;
    private final List<Dial> dials = new ArrayList<>();
    private final List<Acceptance> acceptances = new ArrayList<>();
    private final LinkedQueue<Outbound> waiting = new LinkedQueue<>();
    private long connectedStamp;
    private @Nullable Fault lastError;
    private boolean abandoned;

    RdmaPeer(RdmaLink link, LocalSide local, Nid nid) {
        this.link = link;
        this.local = local;
        this.nid = nid;
        this.asPlainNid = PortRequest.mayFallBack(local.nid(), nid)
                && local.resources().host.routesWith(nid);
        this.params = local.offer();
        this.connections = new ConnectionSet(local.resources(), nid);
    }

    void send(Outbound message) {
        if (connections.isEmpty()) {
            waiting.add(message);
            dialIfNeeded();
        } else {
            connections.send(message);
        }
    }

    /** As in the kernel, the whole set is dialled at once, and only when there is no connection at all. */
    private void dialIfNeeded() {
        if (!waiting.isEmpty() && connections.isEmpty() && dials.isEmpty() && acceptances.isEmpty()) {
            int setSize = local.connsPerPeer();
            for (int i = 0; i < setSize; i++) {
                Dial dial = new Dial(this, local, i, setSize);
                dials.add(dial);
                dial.start();
            }
        }
    }

    /** Accepts even while we dial: kernels disagree on who wins a race, and a duplicate connection is harmless. */
    void accept(CmId id, int address, long peerStamp, ConnectionParams offer) {
        Acceptance acceptance = new Acceptance(this, local, id, address, peerStamp);
        acceptances.add(acceptance);
        link.handshakes.begin(acceptance);
        acceptance.start(offer);
    }

    /** Adopts the stamp and the limits in a rejection, and returns whether a retry could succeed. */
    boolean applyRejection(Rejection rejection, ConnectionParams offered) {
        if (rejection.version() != Layout.VERSION) {
            return false;
        }
        stamp = rejection.incarnation();
        ConnectionParams theirs = rejection.params();
        if (rejection.why() == Rejection.MSG_QUEUE_SIZE && theirs.depth() >= 1 && theirs.depth() < offered.depth()) {
            params = params.withDepth(theirs.depth());
            return true;
        }
        if (rejection.why() == Rejection.RDMA_FRAGS
                && theirs.fragments() >= 1
                && theirs.fragments() < offered.fragments()) {
            params = new ConnectionParams(params.depth(), theirs.fragments());
            return true;
        }
        return rejection.why() == Rejection.CONN_STALE || rejection.why() == Rejection.CONN_RACE;
    }

    long progress() {
        return connections.progress();
    }

    void probe() {
        connections.probe();
    }

    boolean hasConnectionOrAcceptance() {
        return !connections.isEmpty() || !acceptances.isEmpty();
    }

    /** Returns whether a message waits, or other connections are up and the set is to be completed. */
    boolean needsConnection() {
        return !waiting.isEmpty() || !connections.isEmpty();
    }

    void onEstablished(Connection.Owner handshake, Connection connection, ConnectionEnds ends, int depth) {
        if (ends.peerStamp() != connectedStamp) {
            // Before the handshake is removed, so that this peer is neither forgotten nor dialled meanwhile.
            Fault restarted = new Fault(Reason.PEER_RESTARTED, "the peer restarted");
            connections.closeAll(restarted);
        }
        dials.removeIf(dial -> dial == handshake);
        acceptances.removeIf(acceptance -> acceptance == handshake);
        stamp = ends.peerStamp();
        connectedStamp = stamp;

        connection.establish(ends, depth);
        connections.add(connection);
        local.resources().guards.log.debug(LOG, "Connected to {} with queue depth {}", nid, depth);
        if (connections.size() == 1) {
            local.resources().host.peerUp(nid, stamp);
        }
        for (Outbound message; (message = waiting.poll()) != null; ) {
            connection.send(message);
        }
        connection.takeEarlyMessages();
    }

    void onLost(Connection connection, Fault why) {
        local.resources().guards.log.debug(LOG, "Lost a connection to {}: {}", nid, why.detail());
        connections.remove(connection);
        lastError = why;
        if (connections.isEmpty() && !abandoned) {
            forgetIfUnused();
            local.resources().host.peerDown(nid, why);
        }
    }

    void onDialFailed(Dial dial, Fault why) {
        dials.remove(dial);
        lastError = why;
        if (dials.isEmpty() && !hasConnectionOrAcceptance() && !abandoned) {
            // Forget the peer first, so that a message sent from a callback starts a new dial.
            link.forget(this);
            local.resources().host.peerDown(nid, why);
            failWaiting(why);
        }
    }

    void onAcceptanceFailed(Acceptance acceptance, Fault why) {
        local.resources().guards.log.info(LOG, "Could not accept {}: {}", nid, why.detail());
        acceptances.remove(acceptance);
        lastError = why;
        dialIfNeeded();
        forgetIfUnused();
    }

    private void forgetIfUnused() {
        if (dials.isEmpty() && !hasConnectionOrAcceptance()) {
            link.forget(this);
        }
    }

    /**
     * Ends all connections, handshakes and messages. Forgets the peer first, so that a send from a callback dials anew.
     */
    void abandon(Fault why) {
        abandoned = true;
        link.forget(this);
        if (!connections.isEmpty() || !dials.isEmpty()) {
            local.resources().host.peerDown(nid, why);
        }
        failWaiting(why);
        List.copyOf(dials).forEach(dial -> dial.end(why));
        List.copyOf(acceptances).forEach(acceptance -> acceptance.end(why));
        connections.closeAll(why);
    }

    private void failWaiting(Fault why) {
        for (Outbound message; (message = waiting.poll()) != null; ) {
            message.failed(why, false);
        }
    }

    @Nullable
    Fault waitReason() {
        return connections.isEmpty() && !dials.isEmpty() ? dials.get(0).waitReason() : null;
    }

    Stream<Listing> connectionListings() {
        return connections.listings(lastError);
    }

    Listing listing() {
        int handshakes = dials.size() + acceptances.size();
        int count = 1 + connections.size() + handshakes;
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("peer", nid.toString());
        fields.put("refcount", count);
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("connections", connections.size());
        details.put("connecting", handshakes);
        details.put("queued", waiting.size());
        details.put("last_error", lastError == null ? "none" : lastError.detail());
        return new Listing(String.format(Locale.ROOT, "%-20s [%d]", nid, count), fields, details);
    }
}

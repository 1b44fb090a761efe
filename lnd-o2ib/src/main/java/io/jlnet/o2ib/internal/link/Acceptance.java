package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.connection.Connection;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.MessageWriter;
import io.jlnet.o2ib.internal.wire.Rejection;

/** The passive side of one connection, from a request that has passed its checks. */
final class Acceptance implements Connection.Owner {
    /** The IPv4 address that the request came from. */
    final int address;

    long answeredAt;

    private final RdmaPeer peer;
    private final LocalSide local;
    private final CmId id;
    private final ConnectionEnds ends;
    private final Connection connection;
    private final Timer timeout = new Timer(this::expire);
    private int depth;
    private boolean established;
    private byte[] rejection;
    /** Only control jobs use it. */
    private boolean accepted;

    Acceptance(RdmaPeer peer, LocalSide local, CmId id, int address, long peerStamp) {
        this.address = address;
        this.peer = peer;
        this.local = local;
        this.id = id;
        this.ends = new ConnectionEnds(local.nid(), local.stamp(), peer.nid, peerStamp);
        this.connection = new Connection(local.resources(), id, this);
        this.rejection = local.rejection(Rejection.NO_RESOURCES);
    }

    /**
     * Grants the offered queue depth or rejects the request. A dialling kernel allocates by the depth that it offered
     * and frees by the depth granted, so a smaller grant can crash it when the connection closes.
     */
    void start(ConnectionParams offer) {
        local.resources().scheduler.schedule(timeout, local.resources().timeoutNanos());
        build(offer);
    }

    private void build(ConnectionParams offer) {
        if (connection.isOpen()) {
            connection.build(offer.depth(), built -> onBuilt(offer, built), why -> onNotBuilt(offer, why));
        }
    }

    private void onBuilt(ConnectionParams offer, int built) {
        if (built == offer.depth()) {
            answer(new ConnectionParams(built, offer.fragments()));
        } else {
            rejection = local.rejection(Rejection.MSG_QUEUE_SIZE, built);
            end(new Fault(Reason.DEVICE_ERROR, "the device allows queue depth " + built + ", not " + offer.depth()));
        }
    }

    /**
     * If pinned memory has run out, evicts another request and retries, so that unconfirmed ones cannot hold it all.
     */
    private void onNotBuilt(ConnectionParams offer, Fault why) {
        Acceptance other = why.reason() == Reason.OUT_OF_MEMORY ? peer.link.handshakes.toEvictFor(this) : null;
        if (other == null) {
            end(why);
        } else {
            other.connection.whenDestroyed(() -> build(offer));
            other.evict();
        }
    }

    private void answer(ConnectionParams granted) {
        depth = granted.depth();
        byte[] answer = MessageWriter.handshake(IbType.CONNACK, ends, granted);
        connection.accept(
                (verbs, own) -> {
                    local.applyAckTimeout(verbs, own);
                    verbs.accept(own.handle(), answer, LocalSide.RNR_RETRIES);
                    accepted = true;
                },
                () -> peer.link.handshakes.onAnswered(this));
    }

    @Override
    public void onHandshakeEvent(CmEvent event) {
        switch (event.kind()) {
            case ESTABLISHED -> onConfirmed();
            case REJECTED, UNREACHABLE, CONNECT_ERROR ->
                connection.close(new Fault(
                        Reason.CONNECTION_LOST,
                        "the peer gave up its connection request (status " + event.status() + ")"));
            default -> {}
        }
    }

    private void onConfirmed() {
        Fault full = local.resources().guards.connectionRefusal(peer.nid);
        if (full != null) {
            end(full);
            return;
        }
        established = true;
        stop();
        peer.onEstablished(this, connection, ends, depth);
    }

    void evict() {
        end(local.resources().stalled(peer.nid, "its unconfirmed connection request was evicted for a newer one"));
    }

    private void expire() {
        end(local.resources().stalled(peer.nid, "the peer did not confirm the connection it asked for"));
    }

    void end(Fault why) {
        connection.close(why);
    }

    private void stop() {
        local.resources().scheduler.cancel(timeout);
        peer.link.handshakes.end(this);
    }

    @Override
    public void onClosing(Connection closing, Fault why) {
        if (established) {
            peer.onLost(closing, why);
            return;
        }
        stop();
        local.resources().control.release(this::rejectUnlessAccepted, () -> {});
        peer.onAcceptanceFailed(this, why);
    }

    private void rejectUnlessAccepted() {
        if (!accepted) {
            id.reject(rejection);
        }
    }
}

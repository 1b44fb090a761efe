package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Nid;
import java.util.concurrent.atomic.AtomicInteger;

/** A running call's place in the quotas. On the loop, except as noted. */
final class QuotaSlot {
    private final Server server;
    private final Nid peer;
    /** One for the call and one for its handler, so that a stuck handler keeps the slot. */
    private final AtomicInteger holds = new AtomicInteger(2);

    private boolean parked;
    private boolean detachedFromPeer;

    QuotaSlot(Server server, Nid peer) {
        this.server = server;
        this.peer = peer;
    }

    /** On the handler's thread. Returns whether the loop must now {@link #release} it. */
    boolean onHandlerReturned() {
        return holds.decrementAndGet() == 0;
    }

    /** Returns false if the call was parked already. */
    boolean park() {
        boolean first = !parked;
        onCallEnded(false);
        parked = true;
        return first;
    }

    /** An answer frees the slot at once, since the caller's next request may come before the handler returns. */
    void onCallEnded(boolean answered) {
        if (!parked && (answered || holds.decrementAndGet() == 0)) {
            release();
        }
    }

    /** Stops counting it against its peer. */
    void detachFromPeer() {
        if (!detachedFromPeer) {
            detachedFromPeer = true;
            server.quotas.detachFromPeer(peer);
            server.waiting.onRoom();
        }
    }

    void release() {
        detachFromPeer();
        server.quotas.release();
        server.waiting.onRoom();
    }
}

package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.Map;

/** Counts the running calls, in total and for each peer. On the loop. */
final class Quotas {
    /** A peer gets a reserved slot only while its calls number less than this fraction of the free slots. */
    private static final int RESERVE_SHARE = 8;

    private final Map<Nid, Integer> byPeer = new HashMap<>();
    private final int maxPerPeer;
    /** The last slots are for peers with few calls, so that a few peers cannot take them all. */
    private final int reserve;

    private int free;

    Quotas(int maxTotal, int maxPerPeer) {
        this.free = maxTotal;
        this.maxPerPeer = maxPerPeer;
        this.reserve = Math.max(0, Math.min(maxTotal / 4, maxTotal - maxPerPeer));
    }

    boolean isFull() {
        return free == 0;
    }

    boolean tryTake(Nid peer) {
        int own = byPeer.getOrDefault(peer, 0);
        if (own >= maxPerPeer || (free <= reserve && (long) own * RESERVE_SHARE >= free)) {
            return false;
        }
        free--;
        byPeer.put(peer, own + 1);
        return true;
    }

    /** Stops counting a slot against its peer. The slot is not free until {@link #release}. */
    void detachFromPeer(Nid peer) {
        byPeer.computeIfPresent(peer, (nid, count) -> count == 1 ? null : count - 1);
    }

    void release() {
        free++;
    }
}

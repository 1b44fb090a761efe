package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.Map;

/** Counts the calls that run, in all and for each peer. On the loop. */
final class Quotas {
    /** A peer takes a reserved place only while it has fewer calls than this fraction of the free places. */
    private static final int RESERVE_SHARE = 8;

    private final Map<Nid, Integer> byPeer = new HashMap<>();
    private final int mostPerPeer;
    /** The last places are for peers with few calls, so that no few peers can take all. */
    private final int reserve;

    private int free;

    Quotas(int mostInAll, int mostPerPeer) {
        this.free = mostInAll;
        this.mostPerPeer = mostPerPeer;
        this.reserve = Math.max(0, Math.min(mostInAll / 4, mostInAll - mostPerPeer));
    }

    boolean isFull() {
        return free == 0;
    }

    boolean tryTake(Nid peer) {
        int own = byPeer.getOrDefault(peer, 0);
        if (own >= mostPerPeer || (free <= reserve && (long) own * RESERVE_SHARE >= free)) {
            return false;
        }
        free--;
        byPeer.put(peer, own + 1);
        return true;
    }

    /** A place stops counting against its peer. It is not free until {@link #give}. */
    void disown(Nid peer) {
        byPeer.computeIfPresent(peer, (nid, count) -> count == 1 ? null : count - 1);
    }

    void give() {
        free++;
    }
}

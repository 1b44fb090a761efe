package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.Map;

/** Counts the calls that run, in all and for each peer. On the loop. */
final class Quotas {
    private final Map<Nid, Integer> byPeer = new HashMap<>();
    private final int mostInAll;
    private final int mostPerPeer;
    private int inAll;

    Quotas(int mostInAll, int mostPerPeer) {
        this.mostInAll = mostInAll;
        this.mostPerPeer = mostPerPeer;
    }

    boolean tryTake(Nid peer) {
        if (inAll >= mostInAll || byPeer.getOrDefault(peer, 0) >= mostPerPeer) {
            return false;
        }
        inAll++;
        byPeer.merge(peer, 1, Integer::sum);
        return true;
    }

    void give(Nid peer) {
        inAll--;
        byPeer.computeIfPresent(peer, (nid, count) -> count == 1 ? null : count - 1);
    }
}

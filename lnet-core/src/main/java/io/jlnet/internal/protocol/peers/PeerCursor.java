package io.jlnet.internal.protocol.peers;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;

/** Iterates in batches over the NIDs that a table had at the start. The table may change between batches. */
public final class PeerCursor {
    private final NavigableMap<Long, PeerInterface> bySerial;
    private final long last;
    private long passed;

    PeerCursor(NavigableMap<Long, PeerInterface> bySerial, long last) {
        this.bySerial = bySerial;
        this.last = last;
    }

    public boolean hasNext() {
        Long next = bySerial.higherKey(passed);
        return next != null && next <= last;
    }

    /** Returns the next interfaces, whose peers have about {@code max} NIDs in total. */
    public List<PeerInterface> nextInterfaces(int max) {
        List<PeerInterface> batch = new ArrayList<>();
        int nids = 0;
        for (PeerInterface remote : bySerial.subMap(passed, false, last, true).values()) {
            batch.add(remote);
            passed = remote.serial;
            nids += remote.peer.interfaces.size();
            if (nids >= max) {
                break;
            }
        }
        return batch;
    }

    /** Returns each peer at its oldest NID. One whose NIDs change meanwhile may be missed, or returned twice. */
    public List<Peer> nextPeers(int max) {
        return nextInterfaces(max).stream()
                .filter(remote -> remote.peer.interfaces.stream().allMatch(other -> other.serial >= remote.serial))
                .map(PeerInterface::peer)
                .toList();
    }
}

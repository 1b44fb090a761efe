package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Deletes the records of clients that have stayed away. A client that restarts has a new NID, so they would pile up. */
public final class DepartedClients {

    /** Longer than a client's longest pause between redials. */
    public static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final int MAX_PER_STEP = 128;

    private final PeerTable table;
    private final Scheduler scheduler;
    private final Timer timer = new Timer(this::expire);

    /** When each is due, the earliest first. */
    private final Map<Peer, Long> deadlines = new LinkedHashMap<>();

    public DepartedClients(PeerTable table, Scheduler scheduler) {
        this.table = table;
        this.scheduler = scheduler;
    }

    public void onChange(Peer peer) {
        if (peer.isGone() || !peer.primaryNid().isClient() || peer.isConnected()) {
            deadlines.remove(peer);
        } else if (deadlines.putIfAbsent(peer, scheduler.now() + GRACE_NANOS) == null && !timer.isSet()) {
            scheduler.schedule(timer, GRACE_NANOS);
        }
    }

    private void expire() {
        for (int done = 0; !deadlines.isEmpty(); done++) {
            Map.Entry<Peer, Long> first = deadlines.entrySet().iterator().next();
            long left = first.getValue() - scheduler.now();
            if (left > 0 || done == MAX_PER_STEP) {
                scheduler.schedule(timer, Math.max(1, left));
                return;
            }
            Peer peer = first.getKey();
            deadlines.remove(peer);
            if (peer.isIdle()) {
                List.copyOf(peer.interfaces).forEach(table::forget);
                // A pooled message may still refer to the record.
                peer.info = null;
            } else if (!peer.isConfigured()) {
                deadlines.put(peer, scheduler.now() + GRACE_NANOS);
            }
        }
    }
}

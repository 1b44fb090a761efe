package io.jlnet.internal.rpc.mail;

import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** Sends messages whose loss the protocol makes up for, and so reports nothing. On the loop. */
public final class Courier {
    private static final int MOST_IDLE = 1024;
    private static final int MOST_IDLE_PEERS = 4096;
    /** About what a message costs besides its body. */
    private static final int TRIP_BYTES = 1024;

    private static final long HEAVY_BACKLOG = 8 << 20;
    /** A peer that asks but never reads must not fill the heap, or the node's queue that all peers share. */
    private static final long MOST_BACKLOG = 2 * HEAVY_BACKLOG;

    private final Node node;
    private final ArrayDeque<Trip> idle = new ArrayDeque<>();
    private final Map<Nid, Backlog> backlogs = new HashMap<>();

    public Courier(Node node) {
        this.node = node;
    }

    /** Returns whether so much waits to go to a peer that it should be given no more work. */
    public boolean isBacklogged(Nid peer) {
        return backlogOf(peer) >= HEAVY_BACKLOG;
    }

    private long backlogOf(Nid peer) {
        Backlog backlog = backlogs.get(peer);
        return backlog == null ? 0 : backlog.bytes;
    }

    private void addToBacklog(Nid peer, int bytes) {
        Backlog backlog = backlogs.computeIfAbsent(peer, added -> new Backlog());
        backlog.bytes += bytes;
        if (backlog.bytes == 0 && backlogs.size() > MOST_IDLE_PEERS) {
            backlogs.remove(peer);
        }
    }

    public void send(Nid from, Nid to, int pid, int portal, long matchBits, Frame frame, ByteBuffer body) {
        if (backlogOf(to) >= MOST_BACKLOG) {
            return;
        }
        try {
            Trip trip = idle.isEmpty() ? new Trip() : idle.removeLast();
            if (trip.envelope
                    .fill(frame, body)
                    .preferFrom(from)
                    .to(to, pid)
                    .portal(portal)
                    .matchBits(matchBits)
                    .put(trip)) {
                trip.peer = to;
                trip.cost = TRIP_BYTES + body.remaining();
                addToBacklog(to, trip.cost);
            } else {
                idle.add(trip);
            }
        } catch (IllegalStateException e) {
            // The node is closing, which the peer learns from its connection.
        }
    }

    private static final class Backlog {
        long bytes;
    }

    private final class Trip implements TransferListener {
        final Envelope envelope = new Envelope(node);
        Nid peer = Nid.ANY;
        int cost;

        @Override
        public void onSuccess(Transfer transfer, long length) {}

        @Override
        public void onFailure(Transfer transfer, LnetException failure) {}

        @Override
        public void onRelease(Transfer transfer) {
            addToBacklog(peer, -cost);
            if (idle.size() < MOST_IDLE) {
                idle.add(this);
            }
        }
    }
}

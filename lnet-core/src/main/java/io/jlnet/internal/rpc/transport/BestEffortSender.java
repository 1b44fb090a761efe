package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.rpc.wire.RpcHeader;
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
public final class BestEffortSender {
    private static final int MOST_IDLE = 1024;
    private static final int MOST_IDLE_PEERS = 4096;
    /** About what a message costs besides its body. */
    private static final int TRIP_BYTES = 1024;

    /** A peer that asks but never reads must not fill the heap, or the node's queue that all peers share. */
    private static final long MOST_BACKLOG = 16 << 20;

    /** Nor must many such peers. Most of the node's queue, of which each peer may have as much as is still free. */
    private static final int MOST_TRIPS = 48 << 10;

    /** So many messages to a peer are no backlog, however much waits for others. */
    private static final int FEW_TRIPS = 8;

    private final Node node;
    private final ArrayDeque<Trip> idle = new ArrayDeque<>();
    private final Map<Nid, Backlog> backlogs = new HashMap<>();

    private int trips;

    public BestEffortSender(Node node) {
        this.node = node;
    }

    /** Returns whether so much waits to go to a peer that it should be given no more work. */
    public boolean isBacklogged(Nid peer) {
        return isFull(peer, 2);
    }

    /** Returns whether a peer would have no more room with so many times its backlog. */
    private boolean isFull(Nid peer, long times) {
        Backlog backlog = backlogs.get(peer);
        return backlog != null
                && (times * backlog.bytes >= MOST_BACKLOG
                        || (backlog.trips >= FEW_TRIPS && times * backlog.trips >= MOST_TRIPS - trips));
    }

    private void addToBacklog(Nid peer, int bytes) {
        Backlog backlog = backlogs.computeIfAbsent(peer, added -> new Backlog());
        backlog.bytes += bytes;
        backlog.trips += Integer.signum(bytes);
        trips += Integer.signum(bytes);
        if (backlog.bytes == 0 && backlogs.size() > MOST_IDLE_PEERS) {
            backlogs.remove(peer);
        }
    }

    public void send(Nid from, Nid to, int pid, int portal, long matchBits, RpcHeader frame, ByteBuffer body) {
        if (isFull(to, 1)) {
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
                    .headerData(frame.kind == RpcHeader.REPLY ? frame.returnAddress() : 0)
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
        int trips;
    }

    private final class Trip implements TransferListener {
        final OutgoingMessage envelope = new OutgoingMessage(node);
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

package io.jlnet.internal.rpc.mail;

import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** Sends messages whose loss the protocol makes up for, and so reports nothing. On the loop. */
public final class Courier {
    private static final int MOST_IDLE = 1024;

    private final Node node;
    private final ArrayDeque<Trip> idle = new ArrayDeque<>();

    public Courier(Node node) {
        this.node = node;
    }

    public void send(Nid from, Nid to, int pid, int portal, long matchBits, Frame frame, ByteBuffer body) {
        try {
            Trip trip = idle.isEmpty() ? new Trip() : idle.removeLast();
            if (!trip.envelope
                    .fill(frame, body)
                    .from(from)
                    .to(to, pid)
                    .portal(portal)
                    .matchBits(matchBits)
                    .put(trip)) {
                idle.add(trip);
            }
        } catch (IllegalStateException e) {
            // The node is closing, which the peer learns from its connection.
        }
    }

    private final class Trip implements TransferListener {
        final Envelope envelope = new Envelope(node);

        @Override
        public void onSuccess(Transfer transfer, long length) {}

        @Override
        public void onFailure(Transfer transfer, LnetException failure) {}

        @Override
        public void onRelease(Transfer transfer) {
            if (idle.size() < MOST_IDLE) {
                idle.add(this);
            }
        }
    }
}

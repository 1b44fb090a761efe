package io.jlnet.internal.rpc.transport;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;

/** Sends messages whose loss the protocol recovers from, and so reports no failures. On the loop. */
public final class BestEffortSender {
    private static final int MAX_IDLE = 1024;
    private static final int MAX_IDLE_PEERS = 4096;
    /** Roughly the memory that a message takes besides its body. */
    private static final int MESSAGE_OVERHEAD = 1024;

    /** A peer that sends requests but never reads must not fill the heap, or the node's shared transfer queue. */
    private static final long MAX_BACKLOG = 16 << 20;

    /**
     * The limit for all peers together: most of the node's transfer queue. Each peer may use as much as is still free.
     */
    private static final int MAX_MESSAGES = 48 << 10;

    /** Fewer messages than this to one peer never count as a backlog, however many wait for others. */
    private static final int FEW_MESSAGES = 8;

    private final Node node;
    private final ArrayDeque<PendingSend> idle = new ArrayDeque<>();
    private final Map<Nid, Backlog> backlogs = new HashMap<>();

    private int messages;

    public BestEffortSender(Node node) {
        this.node = node;
    }

    /** Returns whether so much is queued for a peer that no more of its requests should be accepted. */
    public boolean isBacklogged(Nid peer) {
        return isFull(backlogs.get(peer), 2);
    }

    /** Returns whether a peer's backlog, multiplied by {@code times}, would reach a limit. */
    private boolean isFull(@Nullable Backlog backlog, long times) {
        return backlog != null
                && (times * backlog.bytes >= MAX_BACKLOG
                        || (backlog.messages >= FEW_MESSAGES && times * backlog.messages >= MAX_MESSAGES - messages));
    }

    public void forgetIdlePeers() {
        backlogs.values().removeIf(backlog -> backlog.bytes == 0);
    }

    private void addToBacklog(Backlog backlog, int bytes) {
        backlog.bytes += bytes;
        backlog.messages += Integer.signum(bytes);
        messages += Integer.signum(bytes);
        if (backlog.bytes == 0 && backlogs.size() > MAX_IDLE_PEERS) {
            backlogs.remove(backlog.peer);
        }
    }

    public void send(Nid from, Nid to, int pid, int portal, long matchBits, RpcHeader header, ByteBuffer body) {
        Backlog known = backlogs.get(to);
        if (isFull(known, 1)) {
            return;
        }
        try {
            PendingSend pending = idle.isEmpty() ? new PendingSend() : idle.removeLast();
            if (pending.outgoing
                    .fill(header, body)
                    .preferFrom(from)
                    .to(to, pid)
                    .portal(portal)
                    .matchBits(matchBits)
                    .headerData(header.kind == RpcHeader.REPLY ? header.returnAddress() : 0)
                    .put(pending)) {
                pending.backlog = known != null ? known : backlogs.computeIfAbsent(to, Backlog::new);
                pending.cost = MESSAGE_OVERHEAD + body.remaining();
                addToBacklog(pending.backlog, pending.cost);
            } else {
                idle.add(pending);
            }
        } catch (IllegalStateException e) {
            // The node is closing, which the peer learns from its connection.
        }
    }

    private static final class Backlog {
        final Nid peer;
        long bytes;
        int messages;

        Backlog(Nid peer) {
            this.peer = peer;
        }
    }

    private final class PendingSend implements TransferListener {
        final OutgoingMessage outgoing = new OutgoingMessage(node);

        @Nullable
        Backlog backlog;

        int cost;

        @Override
        public void onSuccess(Transfer transfer, long length) {}

        @Override
        public void onFailure(Transfer transfer, LnetException failure) {}

        @Override
        public void onRelease(Transfer transfer) {
            addToBacklog(requireNonNull(backlog), -cost);
            if (idle.size() < MAX_IDLE) {
                idle.add(this);
            }
        }
    }
}

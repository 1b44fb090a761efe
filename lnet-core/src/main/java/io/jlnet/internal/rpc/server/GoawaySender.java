package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** Tells a closed server's clients which calls it has run. It waits for the ACKs, since the node may close next. */
final class GoawaySender implements TransferListener {
    private static final Duration ACK_TIMEOUT = Duration.ofSeconds(1);
    /** Leaves most of the node's queue to others. */
    private static final int MAX_SESSIONS = 1 << 14;

    private final Runnable done;
    private int pending = 1;

    private GoawaySender(Runnable done) {
        this.done = done;
    }

    /** Takes the sessions with the least recent first. On the loop. */
    static void send(Node node, List<ClientSession> sessions, Runnable done) {
        GoawaySender sender = new GoawaySender(done);
        RpcHeader header = new RpcHeader();
        try {
            for (ClientSession session :
                    sessions.subList(Math.max(0, sessions.size() - MAX_SESSIONS), sessions.size())) {
                ByteBuffer body = session.goaway().write(header, session.client, session.incarnation);
                Transfer transfer = session.path
                        .address(new OutgoingMessage(node).fill(header, body))
                        .portal(RpcHeader.REPLY_PORTAL)
                        .matchBits(RpcHeader.replyBitsOf(session.path.address))
                        .acknowledged(true)
                        .timeout(ACK_TIMEOUT);
                sender.pending += transfer.put(sender) ? 1 : 0;
            }
        } catch (IllegalStateException e) {
            // The node is closing, and sends no more.
        } finally {
            sender.countDown();
        }
    }

    private void countDown() {
        if (--pending == 0) {
            done.run();
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        countDown();
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        countDown();
    }

    @Override
    public void onRelease(Transfer transfer) {}
}

package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Sends frames as PUTs that want no ACK. It drops what exceeds its limits, which the protocol survives. On the loop. */
final class FrameSender {
    private static final int MAX_IDLE = 256;

    /** Half of the node's transfer queue. Each peer may use as much as is still free. */
    private static final int MAX_UNDER_WAY = 32 << 10;

    /** So many frames to one peer are always taken. */
    private static final int FEW = 8;

    /** The frame to fill in before a send. */
    final Frame frame = new Frame();

    private final Node node;
    private final ArrayDeque<Message> idle = new ArrayDeque<>();
    private int underWay;

    FrameSender(Node node) {
        this.node = node;
    }

    /** Sends the frame for a stream; a DATA frame with its bytes from a block. */
    void send(Connection connection, @Nullable Block data, int at) {
        send(connection.peer, connection, connection.returnFrom, connection.returnTo, connection.pid, data, at);
    }

    /** Answers a frame that belongs to no stream. */
    void answer(Peer peer, MatchEvent event, int kind, Frame asked) {
        frame.start(kind, asked.from, asked.to);
        send(peer, null, event.target(), event.source(), event.sourcePid(), null, 0);
    }

    private void send(
            Peer peer, @Nullable Connection connection, Nid from, Nid to, int pid, @Nullable Block data, int at) {
        if (peer.framesUnderWay >= Math.max(FEW, MAX_UNDER_WAY - underWay)) {
            return;
        }
        try {
            Message message = idle.isEmpty() ? new Message() : idle.removeLast();
            if (message.fill(data, at).preferFrom(from).to(to, pid).put(message)) {
                message.peer = peer;
                message.connection = connection;
                message.pathsLost = connection == null ? 0 : connection.pathsLost;
                message.count(1);
            } else {
                idle.add(message);
            }
        } catch (IllegalStateException e) {
            // The node is closing.
        }
    }

    private final class Message implements TransferListener {
        private final Transfer transfer =
                node.newTransfer().acknowledged(false).portal(Frame.PORTAL).matchBits(Frame.MATCH_BITS);
        private ByteBuffer bytes = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
        private Buffer buffer = node.buffers().wrap(bytes);
        private int pathsLost;
        private @Nullable Peer peer;
        private @Nullable Connection connection;

        Transfer fill(@Nullable Block data, int at) {
            int size = Frame.SIZE + (data == null ? 0 : frame.length);
            if (size > bytes.capacity()) {
                bytes = ByteBuffer.allocate(Math.min(2 * size, Frame.SIZE + Frame.MAX_DATA))
                        .order(ByteOrder.LITTLE_ENDIAN);
                buffer = node.buffers().wrap(bytes);
            }
            frame.encode(bytes);
            if (data != null) {
                bytes.put(Frame.SIZE, data.memory, at, frame.length);
            }
            return transfer.headerData(frame.kind == Frame.OPEN ? frame.from : 0)
                    .buffer(buffer, 0, size);
        }

        void count(int change) {
            underWay += change;
            requireNonNull(peer).framesUnderWay += change;
            if (connection != null && connection.pathsLost == pathsLost) {
                connection.framesUnderWay += change;
            }
        }

        @Override
        public void onSuccess(Transfer done, long length) {
            if (connection != null) {
                connection.onSent();
            }
        }

        @Override
        public void onFailure(Transfer done, LnetException failure) {
            if (connection != null) {
                connection.onSendFailed(failure);
            }
        }

        @Override
        public void onRelease(Transfer done) {
            count(-1);
            peer = null;
            connection = null;
            if (idle.size() < MAX_IDLE) {
                idle.add(this);
            }
        }
    }
}

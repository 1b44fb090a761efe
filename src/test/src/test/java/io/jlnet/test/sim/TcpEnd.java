package io.jlnet.test.sim;

import io.jlnet.socket.internal.link.FakeStream;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.nio.ByteBuffer;

/** The kernel's side of one socket: its send buffer, and the packets that take that to the far end. */
final class TcpEnd {
    private static final int SMALLEST_BUFFER = 1024;
    private static final long RETRANSMISSION = 200 * Clock.MILLI;

    final FakeStream stream;
    final TcpStack stack;
    TcpEnd far;

    private final SimulationContext context;
    private final NetworkPaths paths;
    private final FakeStream sendBuffer;
    private final int address;
    private final int window;
    private long bytesUntilReset = Long.MAX_VALUE;
    /** The most bytes that the packet under way has. */
    private int packet = Integer.MAX_VALUE;

    private boolean sending;
    private boolean silent;

    TcpEnd(TcpStack stack, Endpoint local, Endpoint remote) {
        this.stack = stack;
        this.context = stack.context;
        this.paths = stack.paths;
        this.stream = new FakeStream(local, remote);
        this.sendBuffer = new FakeStream(remote, local);
        this.address = addressOf(local);
        this.window = drawBufferSize(4 * SMALLEST_BUFFER);
        sendBuffer.other = stream;
        sendBuffer.capacity = drawBufferSize(SMALLEST_BUFFER);
    }

    /** The smallest make a connection so slow that jobs miss their deadlines, which is a fault. */
    private int drawBufferSize(int least) {
        if (paths.rate != null) {
            // Linux sizes them by the rate, up to 4 MiB.
            return Math.max(128 << 10, Math.min(4 << 20, paths.rate.megabits << context.random.between(10, 13)));
        }
        return (int) Math.max(context.random.spread(least, 1 << 19), context.calm ? 16 * SMALLEST_BUFFER : 0);
    }

    static int addressOf(Endpoint endpoint) {
        return ByteBuffer.wrap(endpoint.address().getAddress()).getInt();
    }

    void establish() {
        stream.other = sendBuffer;
        stack.wake();
    }

    /** Resets the connection once so many more bytes have gone from this end. */
    void resetAfter(long bytes) {
        bytesUntilReset = bytes;
    }

    /** Sends nothing more, not even news of its close. */
    void fallSilent() {
        silent = true;
    }

    /** Returns whether nothing more can happen at this end. */
    boolean isOver() {
        return stream.closed && (silent || far == null);
    }

    /** Sends a packet if one is due. */
    void pump() {
        if (!sending && !silent && far != null && isDue()) {
            sending = true;
            if (paths.rate == null) {
                paths.deliver(address, far.address, this::arrive);
            } else {
                sendAtRate();
            }
        }
    }

    private void sendAtRate() {
        packet = sendBuffer.reset ? 0 : Math.min(LinkRate.LONGEST_PACKET, Math.min(sendBuffer.unread(), far.room()));
        if (paths.fits(address, far.address, packet)) {
            paths.deliver(address, far.address, packet, this::arrive);
        } else {
            context.clock.after(RETRANSMISSION, () -> {
                sending = false;
                pump();
            });
        }
    }

    private boolean isDue() {
        if (sendBuffer.reset || bytesUntilReset == 0) {
            return true;
        }
        return sendBuffer.unread() > 0 ? far.stream.closed || far.room() > 0 : stream.closed;
    }

    private int room() {
        return window - stream.unread();
    }

    private void arrive() {
        sending = false;
        if (silent) {
            return;
        }
        if (bytesUntilReset == 0) {
            context.counts.add(FaultKind.RESET, 1);
            context.trace.note("the connection from " + stream.local() + " to " + stream.remote() + " is reset");
            reset();
            paths.deliver(address, far.address, far::reset);
        } else if (sendBuffer.reset) {
            silent = true;
            far.reset();
        } else if (sendBuffer.unread() == 0) {
            silent = true;
            far.stream.ended = true;
            far.stack.wake();
        } else if (far.stream.closed) {
            far.silent = true;
            reset();
        } else {
            moveBytes();
        }
    }

    private void moveBytes() {
        long most = Math.min(Math.min(sendBuffer.unread(), far.room()), bytesUntilReset);
        int count = (int)
                (paths.rate == null && context.random.oneIn(4)
                        ? context.random.spread(1, Math.max(1, most))
                        : Math.min(most, packet));
        if (sendBuffer.unread() >= sendBuffer.capacity) {
            stack.wake();
        }
        far.sendBuffer.send(sendBuffer.take(count));
        bytesUntilReset -= count;
        context.trace.mix(count);
        far.stack.wake();
        pump();
    }

    void reset() {
        silent = true;
        stream.reset = true;
        stack.wake();
    }
}

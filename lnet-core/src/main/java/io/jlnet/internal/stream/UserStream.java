package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The application's side of a stream. Its calls touch only the outbox and the inbox, and then wake the loop. */
final class UserStream implements Stream {
    private static final Logger LOG = LoggerFactory.getLogger(UserStream.class);
    private static final PeerLog LIMITED = new PeerLog(System::nanoTime, () -> {});

    final Outbox outbox;
    final Inbox inbox = new Inbox();
    volatile Nid local = Nid.ANY;

    private final Connection connection;
    private final Nid peer;
    private final int peerPort;
    private final int localPort;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Runnable task = this::onWake;
    private volatile @Nullable StreamListener listener;
    private volatile boolean closed;
    private volatile boolean reset;
    private volatile @Nullable LnetException failure;

    /** The listener that has been told of the failure. */
    private @Nullable StreamListener told;

    /** Room came for a waiting writer while there was no listener. */
    private boolean owesWritable;

    private @Nullable BlockingChannel channel;
    private @Nullable CompletableFuture<Void> whenEnded;
    private @Nullable LnetException undelivered;
    private boolean ended;

    UserStream(Connection connection, Nid peer, int peerPort, int localPort) {
        this.connection = connection;
        this.peer = peer;
        this.peerPort = peerPort;
        this.localPort = localPort;
        this.outbox = new Outbox(connection.endpoint.sending, connection.peer.sending);
    }

    /** Returns a copy to throw, so that it has the caller's stack and nobody shares it. */
    static LnetException again(LnetException failure) {
        Nid peer = failure.peer();
        String message = String.valueOf(failure.getMessage());
        return peer == null
                ? new LnetException(failure.reason(), message)
                : new LnetException(failure.reason(), failure.stage(), peer, message, failure.diagnosis());
    }

    @Override
    public Nid peer() {
        return peer;
    }

    @Override
    public int peerPort() {
        return peerPort;
    }

    @Override
    public Nid local() {
        return local;
    }

    @Override
    public int localPort() {
        return localPort;
    }

    @Override
    public void setListener(StreamListener added) {
        listener = requireNonNull(added);
        Runnable catchUp = () -> {
            tellReadable(true);
            if (owesWritable) {
                tellWritable();
            }
            tellFailure();
        };
        if (!connection.endpoint.execute(catchUp)) {
            catchUp.run();
        }
    }

    @Override
    public int write(ByteBuffer source) throws LnetException {
        int total = 0;
        while (source.hasRemaining()) {
            Block block = beginWrite(source.remaining());
            if (block == null) {
                break;
            }
            int count = 0;
            try {
                int length = Math.min(source.remaining(), block.room());
                block.memory.put(block.filled, source, source.position(), length);
                count = length;
            } finally {
                endWrite(block, count);
            }
            source.position(source.position() + count);
            total += count;
        }
        return total;
    }

    @Override
    public int write(long wanted, Filler filler) throws IOException {
        if (wanted <= 0) {
            throw new IllegalArgumentException("wanted must be positive, not " + wanted);
        }
        Block block = beginWrite(wanted);
        if (block == null) {
            return 0;
        }
        int count = 0;
        try {
            int start = block.filled;
            int limit = start + (int) Math.min(wanted, block.room());
            ByteBuffer room = block.show(start, limit);
            filler.fill(room);
            if (room.position() < start || room.position() > limit) {
                throw new IllegalStateException("the filler has moved the position out of its room");
            }
            count = room.position() - start;
        } finally {
            endWrite(block, count);
        }
        return count;
    }

    private @Nullable Block beginWrite(long wanted) throws LnetException {
        Block block = outbox.beginWrite(wanted);
        if (block == null) {
            flush();
        }
        return block;
    }

    private void endWrite(Block block, int count) throws LnetException {
        if (outbox.endWrite(block, count)) {
            wake();
        }
    }

    @Override
    public void flush() {
        if (outbox.flush()) {
            wake();
        }
    }

    @Override
    public void shutdownOutput() {
        outbox.shut(true);
        wake();
    }

    @Override
    public @Nullable Chunk read() throws LnetException {
        Block block = inbox.poll();
        if (block != null && inbox.takeWake()) {
            wake();
        }
        return block;
    }

    @Override
    public boolean isInputEnded() {
        return inbox.isEnded();
    }

    @Override
    public ByteChannel channel() {
        BlockingChannel view;
        synchronized (this) {
            if (channel == null) {
                channel = new BlockingChannel(this, connection.endpoint);
            }
            view = channel;
        }
        if (listener != view) {
            setListener(view);
        }
        return view;
    }

    @Override
    public synchronized CompletableFuture<Void> whenEnded() {
        if (whenEnded == null) {
            whenEnded = connection.endpoint.newFuture();
            if (ended) {
                complete(whenEnded, undelivered);
            }
        }
        return whenEnded;
    }

    @Override
    public void reset() {
        reset = true;
        close();
    }

    @Override
    public void close() {
        if (!closed) {
            inbox.drop(new LnetException(Reason.SHUT_DOWN, "the stream is closed"));
            closed = true;
            outbox.shut(!reset);
            BlockingChannel view;
            synchronized (this) {
                view = channel;
            }
            if (view != null) {
                view.close();
            }
        }
        wake();
    }

    boolean isClosed() {
        return closed;
    }

    boolean isReset() {
        return reset;
    }

    private void wake() {
        if (!scheduled.getAndSet(true)) {
            connection.endpoint.execute(task);
        }
    }

    private void onWake() {
        scheduled.set(false);
        connection.advance();
    }

    /** Both directions are over, or the peer has closed after the end of its output. */
    void onEnded(boolean lostBytes) {
        LnetException why = connection.failure(Reason.CONNECTION_LOST, "the peer has closed it");
        finish(why, lostBytes ? why : null);
    }

    void onFailed(LnetException why) {
        failure = why;
        inbox.fail(why);
        finish(why, why);
        tellFailure();
    }

    private void finish(LnetException refusal, @Nullable LnetException outcome) {
        if (outbox.refuse(refusal)) {
            tellWritable();
        }
        tellReadable(false);
        CompletableFuture<Void> future;
        synchronized (this) {
            ended = true;
            undelivered = outcome;
            future = whenEnded;
        }
        if (future != null) {
            connection.endpoint.node.executor().execute(() -> complete(future, outcome));
        }
    }

    private static void complete(CompletableFuture<Void> future, @Nullable LnetException outcome) {
        if (outcome == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(outcome);
        }
    }

    void tellReadable(boolean anew) {
        StreamListener current = listener;
        if (current != null && !closed && inbox.takeWaiter(anew)) {
            try {
                current.onReadable(this);
            } catch (RuntimeException | Error e) {
                onListenerFailed(e);
            }
        }
    }

    void tellWritable() {
        StreamListener current = listener;
        owesWritable = current == null;
        if (current != null && !closed) {
            try {
                current.onWritable(this);
            } catch (RuntimeException | Error e) {
                onListenerFailed(e);
            }
        }
    }

    private void tellFailure() {
        StreamListener current = listener;
        LnetException why = failure;
        if (current != null && why != null && current != told && !closed) {
            told = current;
            try {
                current.onFailure(this, why);
            } catch (RuntimeException | Error e) {
                onListenerFailed(e);
            }
        }
    }

    /** It would never be called again, and the peer would wait for ever. */
    private void onListenerFailed(Throwable thrown) {
        LIMITED.warn(LOG, "A stream's listener failed, so the stream is reset", thrown);
        reset();
    }

    @Override
    public String toString() {
        return "the stream from port " + localPort + " to port " + peerPort + " of " + peer;
    }
}

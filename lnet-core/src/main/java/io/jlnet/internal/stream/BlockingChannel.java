package io.jlnet.internal.stream;

import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A stream as a blocking channel. It waits for the node's futures, so it drives a loop that has no thread. */
final class BlockingChannel implements ByteChannel, StreamListener {
    private final Stream stream;
    private final Endpoint endpoint;
    private final ReentrantLock reading = new ReentrantLock();
    private final ReentrantLock writing = new ReentrantLock();
    private final Signal readable = new Signal();
    private final Signal writable = new Signal();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** What a read has left over. Guarded by this, since any thread may close. */
    private @Nullable Chunk partial;

    BlockingChannel(Stream stream, Endpoint endpoint) {
        this.stream = stream;
        this.endpoint = endpoint;
    }

    @Override
    public int read(ByteBuffer sink) throws IOException {
        begin(reading);
        try {
            int count = 0;
            while (sink.hasRemaining() && (count = take(sink)) == 0) {
                if (stream.isInputEnded()) {
                    return -1;
                }
                readable.await();
            }
            return count;
        } finally {
            reading.unlock();
        }
    }

    private synchronized int take(ByteBuffer sink) throws IOException {
        if (closed.get()) {
            throw new AsynchronousCloseException();
        }
        Chunk chunk = partial != null ? partial : stream.read();
        if (chunk == null) {
            return 0;
        }
        partial = chunk;
        ByteBuffer bytes = chunk.bytes();
        int count = Math.min(bytes.remaining(), sink.remaining());
        sink.put(sink.position(), bytes, bytes.position(), count).position(sink.position() + count);
        if (!bytes.position(bytes.position() + count).hasRemaining()) {
            dropPartial();
        }
        return count;
    }

    private synchronized void dropPartial() {
        if (partial != null) {
            partial.close();
            partial = null;
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        begin(writing);
        try {
            int count = stream.write(source);
            while (source.hasRemaining()) {
                writable.await();
                count += stream.write(source);
            }
            stream.flush();
            return count;
        } finally {
            writing.unlock();
        }
    }

    private void begin(ReentrantLock lock) throws ClosedChannelException {
        if (endpoint.loop.isCurrent()) {
            throw new IllegalStateException(
                    "a stream's channel blocks, which a listener on the node's loop must not do");
        }
        if (closed.get()) {
            throw new ClosedChannelException();
        }
        lock.lock();
    }

    @Override
    public boolean isOpen() {
        return !closed.get();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            stream.close();
            dropPartial();
            readable.raise();
            writable.raise();
        }
    }

    @Override
    public void onReadable(Stream same) {
        readable.raise();
    }

    @Override
    public void onWritable(Stream same) {
        writable.raise();
    }

    /** Wakes one waiting thread, or else lets the next one pass. */
    private final class Signal {
        private @Nullable CompletableFuture<Void> waiter;
        private boolean raised;

        synchronized void raise() {
            raised = waiter == null;
            if (waiter != null) {
                waiter.complete(null);
                waiter = null;
            }
        }

        void await() throws IOException {
            CompletableFuture<Void> future;
            synchronized (this) {
                future = raised ? null : endpoint.loop.newFuture();
                waiter = future;
                raised = false;
            }
            try {
                if (future != null) {
                    future.get();
                }
            } catch (InterruptedException e) {
                close();
                Thread.currentThread().interrupt();
                throw new ClosedByInterruptException();
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            }
            if (closed.get()) {
                throw new AsynchronousCloseException();
            }
        }
    }
}

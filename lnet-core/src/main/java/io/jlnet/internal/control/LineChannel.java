package io.jlnet.internal.control;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Moves one line each way over a socket, never waiting beyond a deadline or an interrupt. Does not own the socket. */
final class LineChannel implements Closeable {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final SocketChannel socket;
    private final @Nullable Selector selector;

    LineChannel(SocketChannel socket) throws IOException {
        this.socket = socket;
        socket.configureBlocking(false);
        this.selector = selectorIfPossible();
    }

    /** A node that is out of descriptors must still answer its administrator, so it then polls. */
    private static @Nullable Selector selectorIfPossible() {
        try {
            return Selector.open();
        } catch (IOException e) {
            return null;
        }
    }

    /** Reads up to a newline or the end of the stream; a longer line than the limit is an illegal argument. */
    String read(int maxBytes, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] bytes = new byte[8192];
        for (int count; (count = socket.read(ByteBuffer.wrap(bytes))) >= 0; ) {
            int end = 0;
            while (end < count && bytes[end] != '\n') {
                end++;
            }
            line.write(bytes, 0, end);
            if (line.size() > maxBytes) {
                throw new IllegalArgumentException("the message is longer than " + maxBytes + " bytes");
            }
            if (end < count) {
                break;
            }
            await(SelectionKey.OP_READ, deadline);
        }
        if (line.size() == 0) {
            throw new EOFException("the connection was closed");
        }
        return line.toString(StandardCharsets.UTF_8);
    }

    void write(String line, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        ByteBuffer bytes = ByteBuffer.wrap(line.concat("\n").getBytes(StandardCharsets.UTF_8));
        for (socket.write(bytes); bytes.hasRemaining(); socket.write(bytes)) {
            await(SelectionKey.OP_WRITE, deadline);
        }
    }

    private void await(int operation, long deadline) throws IOException {
        long leftMillis = (deadline - System.nanoTime()) / 1_000_000;
        if (leftMillis <= 0) {
            throw new SocketTimeoutException("timed out");
        }
        if (selector == null) {
            LockSupport.parkNanos(POLL_NANOS);
        } else {
            socket.register(selector, operation);
            selector.select(leftMillis);
            selector.selectedKeys().clear();
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
    }

    @Override
    public void close() throws IOException {
        if (selector != null) {
            selector.close();
        }
    }
}

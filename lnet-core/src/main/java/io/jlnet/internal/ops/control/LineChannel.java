package io.jlnet.internal.ops.control;

import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.runtime.jvm.BounceBuffer;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.Reader;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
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
    Reader reader(int maxBytes, Duration timeout) {
        return new InputStreamReader(new LineInput(maxBytes, timeout), StandardCharsets.UTF_8);
    }

    private final class LineInput extends InputStream {
        private final int maxBytes;
        private final long deadline;
        private long total;
        private boolean ended;

        LineInput(int maxBytes, Duration timeout) {
            this.maxBytes = maxBytes;
            this.deadline = System.nanoTime() + timeout.toNanos();
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] to, int offset, int length) throws IOException {
            int kept = 0;
            while (kept == 0 && !ended && total <= maxBytes && length > 0) {
                int count = BounceBuffer.read(socket, ByteBuffer.wrap(to, offset, length));
                while (kept < count && to[offset + kept] != '\n') {
                    kept++;
                }
                ended = kept != count;
                total += kept;
                if (count == 0) {
                    await(SelectionKey.OP_READ, deadline);
                }
            }
            if (total > maxBytes) {
                throw new IllegalArgumentException("the message is longer than " + maxBytes + " bytes");
            }
            if (ended && total == 0) {
                throw new EOFException("the connection was closed");
            }
            return kept == 0 && ended ? -1 : kept;
        }
    }

    /** Writes a tree as a line of JSON, without ever holding all of its text. */
    void writeJson(Object tree, Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        JsonWriter.write(tree, part -> write(part, deadline));
        write("\n", deadline);
    }

    void writeLine(List<String> parts, Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (String part : parts) {
            write(part, deadline);
        }
        write("\n", deadline);
    }

    void write(String text, long deadline) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
        for (BounceBuffer.write(socket, bytes); bytes.hasRemaining(); BounceBuffer.write(socket, bytes)) {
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

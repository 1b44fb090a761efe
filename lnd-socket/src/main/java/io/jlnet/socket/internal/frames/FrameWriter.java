package io.jlnet.socket.internal.frames;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Writes queued frames, as many to a call as fit. What the socket does not take is staged again the next time, so the
 * only state is how much of the first frame has gone.
 */
public final class FrameWriter {
    private static final int WRITES_PER_TURN = 32;
    private static final int BYTES_PER_TURN = 2 << 20;

    private record Unreadable(Outbound message, Fault why, boolean begun) {}

    private final Stream stream;
    private final Staging staging;
    private final @Nullable ZeroCopySends zeroCopy;
    private final boolean largeNids;
    private final int headersSize;
    private final LinkedQueue<Outbound> queue = new LinkedQueue<>();
    /** Fully written. They are reported to the engine only once this writer's state is consistent again. */
    private final LinkedQueue<Outbound> written = new LinkedQueue<>();

    /** Messages whose memory could not be read. They are reported together with the written ones. */
    private final ArrayDeque<Unreadable> unreadable = new ArrayDeque<>(0);

    private final CookieQueue noops = new CookieQueue();
    private int noopProgress;
    private int messageProgress;
    private int stagedNoops;

    /** The message at which staging has stopped, because the socket is to take its payload without a copy. */
    private @Nullable Outbound unstaged;
    /** True from a write until it is accounted for. Meanwhile any queued message may have been sent. */
    private boolean writeInProgress;

    private long queuedBytes;
    private long bytesWritten;

    /** If {@code zeroCopy} is null, file payloads are copied. */
    public FrameWriter(Stream stream, Staging staging, boolean largeNids, @Nullable ZeroCopySends zeroCopy) {
        this.zeroCopy = zeroCopy;
        this.stream = stream;
        this.staging = staging;
        this.largeNids = largeNids;
        this.headersSize = FrameHeader.headersSize(largeNids);
    }

    /** A small message overtakes all but the first of the bulk at the queue's tail, so that neither kind starves. */
    public void add(Outbound message) {
        Outbound place = isBulk(message) ? null : secondOfLastBulk();
        if (place == null) {
            queue.add(message);
        } else {
            queue.addBefore(place, message);
        }
        queuedBytes += sizeOf(message);
        if (zeroCopy != null) {
            zeroCopy.offer(message);
        }
    }

    /** Queues a NOOP with a zero-copy acknowledgement or {@link FrameHeader#KEEPALIVE}. It overtakes messages. */
    public void addNoop(long cookie) {
        noops.add(cookie);
        queuedBytes += FrameHeader.SIZE;
    }

    public boolean withdraw(Outbound message) {
        if ((messageProgress > 0 && queue.peek() == message) || !queue.remove(message)) {
            return false;
        }
        queuedBytes -= sizeOf(message);
        if (zeroCopy != null) {
            zeroCopy.forget(message);
        }
        return true;
    }

    private @Nullable Outbound secondOfLastBulk() {
        Outbound first = null;
        for (Outbound last = queue.peekLast(); last != null && isBulk(last); last = last.previous()) {
            first = last;
        }
        return first == null ? null : first.next();
    }

    private static boolean isBulk(Outbound message) {
        return message.header.payloadLength > Outbound.MAX_SMALL_PAYLOAD;
    }

    private int sizeOf(Outbound message) {
        return headersSize + message.header.payloadLength;
    }

    /** Writes for one turn, and returns false if the socket is full. */
    public boolean write() throws IOException {
        long stop = bytesWritten + BYTES_PER_TURN;
        for (int i = 0; i < WRITES_PER_TURN && queuedBytes > 0 && bytesWritten < stop; i++) {
            if (!writeOnce()) {
                return false;
            }
        }
        return true;
    }

    private boolean writeOnce() throws IOException {
        ByteBuffer out = staging.out.clear();
        ByteBuffer payload = stage(out);
        Outbound source = unstaged;
        unstaged = null;
        boolean fromFile = source != null && payload == null && out.position() == 0;
        int offered = out.flip().remaining() + (payload == null ? 0 : payload.remaining());
        int count;
        writeInProgress = true;
        try {
            if (fromFile) {
                Outbound message = requireNonNull(source);
                int done = messageProgress - headersSize;
                long offset = message.offset + done;
                int index = message.memory.indexAt(offset);
                FileSegment file = (FileSegment) message.memory.segment(index);
                offered = message.memory.runAt(index, offset, message.header.payloadLength - done);
                count = stream.write(file, (int) (offset - message.memory.startOf(index)), offered);
            } else if (payload == null) {
                count = stream.write(out);
            } else {
                count = out.hasRemaining() ? stream.write(out, payload) : stream.write(payload);
            }
        } catch (IOException e) {
            writeInProgress = false;
            if (source == null || !source.memory.isFileBacked() || isReadable(source)) {
                throw e;
            }
            reportWritten();
            return true;
        }
        advance(count);
        writeInProgress = false;
        reportWritten();
        return count == offered;
    }

    /** Fills the buffer, and returns the payload that is to follow it without a copy, if any. */
    private @Nullable ByteBuffer stage(ByteBuffer out) throws IOException {
        stagedNoops = 0;
        for (; messageProgress == 0 && stagedNoops < noops.size(); stagedNoops++) {
            if (out.remaining() < FrameHeader.SIZE) {
                return null;
            }
            int skip = stagedNoops == 0 ? noopProgress : 0;
            FrameHeader.encode(staging.headers, 0, FrameHeader.NOOP, 0, noops.get(stagedNoops));
            putHeaders(out, skip, FrameHeader.SIZE);
        }
        int skip = messageProgress;
        for (Outbound message = queue.peek(), next; message != null; message = next) {
            if (out.remaining() < headersSize) {
                return null;
            }
            next = message.next();
            int start = out.position();
            stageHeaders(out, message, skip);
            try {
                ByteBuffer direct = stagePayload(out, message, Math.max(0, skip - headersSize));
                // NOOPs that had to wait for the end of this frame go next.
                if (unstaged != null || stagedNoops < noops.size()) {
                    return direct;
                }
            } catch (RuntimeException e) {
                out.position(start);
                giveUp(message, e);
            }
            skip = 0;
        }
        return null;
    }

    /**
     * Called after a failed write, to tell an unreadable file from a socket error. Fails the message in the first case.
     */
    private boolean isReadable(Outbound message) throws IOException {
        try {
            message.memory.requireReadable(message.offset, message.header.payloadLength);
            return true;
        } catch (RuntimeException e) {
            giveUp(message, e);
            return false;
        }
    }

    /** Fails a message whose source cannot be read. Throws if it is partly sent, since a frame cannot be cancelled. */
    private void giveUp(Outbound message, RuntimeException cause) throws IOException {
        boolean begun = !withdraw(message);
        unreadable.add(new Unreadable(message, Fault.ofMemory(cause), begun));
        if (begun) {
            queue.remove(message);
            messageProgress = 0;
            throw new IOException("the source of a message failed after its first bytes had left", cause);
        }
    }

    private void stageHeaders(ByteBuffer out, Outbound message, int skip) {
        if (skip == 0) {
            encode(message, out, out.position());
            out.position(out.position() + headersSize);
        } else if (skip < headersSize) {
            encode(message, staging.headers, 0);
            putHeaders(out, skip, headersSize);
        }
    }

    private void encode(Outbound message, ByteBuffer to, int at) {
        FrameHeader.encode(to, at, FrameHeader.MESSAGE, cookieOf(message), 0);
        if (largeNids) {
            message.header.encodeLarge(to, at + FrameHeader.SIZE);
        } else {
            message.header.encode(to, at + FrameHeader.SIZE);
        }
    }

    private void putHeaders(ByteBuffer out, int from, int to) {
        out.put(out.position(), staging.headers, from, to - from).position(out.position() + to - from);
    }

    private @Nullable ByteBuffer stagePayload(ByteBuffer out, Outbound message, int skip) {
        Memory memory = message.memory;
        int length = message.header.payloadLength;
        if (memory.isFileBacked()) {
            // Checked early: before the frame has begun, a failure affects only this message.
            memory.requirePresent(message.offset + skip, length - skip);
        }
        for (int done = skip; done < length && out.hasRemaining(); ) {
            long offset = message.offset + done;
            ByteBuffer direct = Staging.directWindow(memory, offset, length - done);
            if (direct != null
                    || (cookieOf(message) != 0 && ZeroCopySends.startsFileRun(memory, offset, length - done))) {
                unstaged = message;
                return direct;
            }
            int count = memory.runAt(memory.indexAt(offset), offset, Math.min(length - done, out.remaining()));
            memory.copyTo(offset, out, out.position(), count);
            out.position(out.position() + count);
            done += count;
        }
        return null;
    }

    private long cookieOf(Outbound message) {
        return zeroCopy == null ? 0 : zeroCopy.cookieOf(message);
    }

    private void advance(int count) {
        bytesWritten += count;
        queuedBytes -= count;
        int left = count;
        for (int i = 0; i < stagedNoops && left > 0; i++) {
            int step = Math.min(left, FrameHeader.SIZE - noopProgress);
            left -= step;
            noopProgress = (noopProgress + step) % FrameHeader.SIZE;
            if (noopProgress == 0) {
                noops.removeFirst();
            }
        }
        while (left > 0) {
            Outbound message = requireNonNull(queue.peek());
            int step = Math.min(left, sizeOf(message) - messageProgress);
            left -= step;
            messageProgress += step;
            if (messageProgress == sizeOf(message)) {
                messageProgress = 0;
                queue.remove(message);
                written.add(message);
            }
        }
    }

    private void reportWritten() {
        for (Outbound message; (message = written.poll()) != null; ) {
            if (zeroCopy == null || !zeroCopy.onWritten(message)) {
                message.sent();
            }
        }
        for (Unreadable failed; (failed = unreadable.poll()) != null; ) {
            failed.message.failed(failed.why, failed.begun);
        }
    }

    /** Ends every message, once the stream is closed and nothing more can be added. */
    public void abort(Fault why) {
        queuedBytes = 0;
        reportWritten();
        if (zeroCopy != null) {
            zeroCopy.abort(why);
        }
        for (Outbound message; (message = queue.poll()) != null; ) {
            boolean begun = writeInProgress || messageProgress > 0;
            messageProgress = 0;
            message.failed(why, begun);
        }
    }

    public int queuedMessages() {
        return queue.size();
    }

    public int queuedNoops() {
        return noops.size();
    }

    public long queuedBytes() {
        return queuedBytes;
    }

    public long bytesWritten() {
        return bytesWritten;
    }
}

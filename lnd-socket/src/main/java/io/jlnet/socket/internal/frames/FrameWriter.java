package io.jlnet.socket.internal.frames;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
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
    private final ArrayDeque<Outbound> written = new ArrayDeque<>(0);

    /** Messages whose memory could not be read. They are reported together with the written ones. */
    private final ArrayDeque<Unreadable> unreadable = new ArrayDeque<>(0);

    private final CookieQueue noops = new CookieQueue();
    private int noopProgress;
    private int messageProgress;
    private int stagedNoops;
    /** Whether bulk has been added since the queue was last empty. */
    private boolean mayHoldBulk;

    private @Nullable Lending lending;
    /** Its bytes count once they are collected. */
    private @Nullable LentWrites loan;
    /** A message that an I/O thread has given back, and that the loop must write itself. */
    private @Nullable Outbound keptBack;
    /** True from a write until it is accounted for. Meanwhile any queued message may have been sent. */
    private boolean writeInProgress;

    private long queuedBytes;
    private long bytesWritten;

    /** If {@code zeroCopy} is null, file payloads are copied. If {@code lending} is, the loop writes all. */
    public FrameWriter(
            Stream stream,
            Staging staging,
            boolean largeNids,
            @Nullable ZeroCopySends zeroCopy,
            @Nullable Lending lending) {
        this.lending = lending;
        this.zeroCopy = zeroCopy;
        this.stream = stream;
        this.staging = staging;
        this.largeNids = largeNids;
        this.headersSize = FrameHeader.headersSize(largeNids);
    }

    /** A small message overtakes all but the first of the bulk at the queue's tail, so that neither kind starves. */
    public void add(Outbound message) {
        mayHoldBulk = isBulk(message) || (mayHoldBulk && !queue.isEmpty());
        Outbound place = mayHoldBulk && !isBulk(message) ? secondOfLastBulk() : null;
        if (place != null && loan != null) {
            place = loan.takeBackFrom(place);
        }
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
        if (loan != null && loan.count() > 1) {
            loan.takeBackFrom(requireNonNull(requireNonNull(queue.peek()).next()));
        }
        noops.add(cookie);
        queuedBytes += FrameHeader.SIZE;
    }

    public boolean withdraw(Outbound message) {
        if (!queue.contains(message)
                || (messageProgress > 0 && queue.peek() == message)
                || (loan != null && !loan.takeBack(message))) {
            return false;
        }
        queue.remove(message);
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

    /** Writes or lends for one turn, and returns false if the socket is full. */
    public boolean write() throws IOException {
        if (isLent()) {
            collect(requireNonNull(loan));
        }
        long stop = bytesWritten + BYTES_PER_TURN;
        for (int i = 0; i < WRITES_PER_TURN && queuedBytes > 0 && bytesWritten < stop && !lendFrames(); i++) {
            if (!writeOnce()) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether an I/O thread is writing. */
    public boolean isLent() {
        return loan != null && loan.count() > 0;
    }

    private boolean canLend(Outbound message) {
        return message.header.payloadLength >= Loan.MIN_PAYLOAD && lending != null && message != keptBack;
    }

    /** Lends the large frames at the queue's head, and returns whether any are lent. */
    private boolean lendFrames() {
        Outbound next = isLent() ? requireNonNull(loan).firstNotLent() : messageProgress == 0 ? queue.peek() : null;
        for (; next != null && canLend(next) && noops.size() == 0; next = next.next()) {
            if (loan == null) {
                loan = new LentWrites(stream, requireNonNull(lending), queue, headersSize);
            } else if (loan.count() == LentWrites.MAX_FRAMES) {
                break;
            }
            encode(next, loan.nextHeaders(), 0);
            loan.lend(next, cookieOf(next) != 0);
        }
        return isLent();
    }

    private void collect(LentWrites lent) throws IOException {
        if (lent.isStopped()) {
            Exception failure = lent.failure();
            recall(lent);
            keptBack = queue.peek();
            if (failure instanceof RuntimeException unexpected) {
                writeInProgress = true;
                throw unexpected;
            }
            // If a file may be the cause, a write on the loop will tell.
            if (failure instanceof IOException broken
                    && !requireNonNull(keptBack).memory.isFileBacked()) {
                throw broken;
            }
        } else {
            account(lent);
        }
        reportWritten();
    }

    private void account(LentWrites lent) {
        int before = queue.size();
        stagedNoops = 0;
        advance(lent.takeMoved());
        lent.forgetFirst(before - queue.size());
    }

    private void recall(LentWrites lent) {
        lent.recall();
        account(lent);
        lent.forgetFirst(lent.count());
    }

    /** From now on only the loop writes. Waits for a write that is under way. */
    public void endLending() {
        lending = null;
        if (loan != null) {
            recall(loan);
        }
    }

    /** Returns the later of a time and that of an I/O thread's last progress. */
    public long progressSince(long time) {
        return isLent() ? requireNonNull(loan).progressSince(time) : time;
    }

    /** The peer may acknowledge a zero-copy send before the loop has heard that it is written. */
    public void onAcknowledged(long first, long last) {
        if (zeroCopy != null) {
            Outbound end = loan == null ? queue.peek() : loan.firstNotLent();
            for (Outbound each = queue.peek(); each != null && each != end; each = each.next()) {
                zeroCopy.onEarlyAcknowledgement(each, first, last);
            }
            zeroCopy.onAcknowledged(first, last);
        }
    }

    private boolean writeOnce() throws IOException {
        Outbound source = stage(staging.out.bytes().clear());
        int count;
        writeInProgress = true;
        try {
            count = staging.batch.write(staging.out, stream);
        } catch (IOException e) {
            writeInProgress = false;
            if (source == null || !source.memory.isFileBacked() || isReadable(source)) {
                throw e;
            }
            reportWritten();
            return true;
        }
        boolean tookAll = count == staging.batch.offered();
        advance(count);
        writeInProgress = false;
        reportWritten();
        return tookAll;
    }

    /** Fills the batch, and returns the message whose payload ends it without a copy, if any. */
    private @Nullable Outbound stage(ByteBuffer out) throws IOException {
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
            if (out.remaining() < headersSize || (skip == 0 && out.position() > 0 && canLend(message))) {
                return null;
            }
            next = message.next();
            int start = out.position();
            stageHeaders(out, message, skip);
            try {
                if (stagePayload(message, Math.max(0, skip - headersSize))) {
                    return message;
                }
                // NOOPs that had to wait for the end of this frame go next.
                if (stagedNoops < noops.size()) {
                    return null;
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

    private boolean stagePayload(Outbound message, int skip) {
        Memory memory = message.memory;
        int left = message.header.payloadLength - skip;
        if (memory.isFileBacked()) {
            // Checked early: before the frame has begun, a failure affects only this message.
            memory.requirePresent(message.offset + skip, left);
        }
        ByteBuffer out = staging.out.bytes();
        if (left < Staging.MIN_DIRECT_RUN && left <= out.remaining()) {
            memory.copyTo(message.offset + skip, out, out.position(), left);
            out.position(out.position() + left);
            return false;
        }
        return staging.batch.addPayload(staging.out, memory, message.offset + skip, left, cookieOf(message) != 0);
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
            int rest = sizeOf(message) - messageProgress;
            if (left < rest) {
                messageProgress += left;
                return;
            }
            left -= rest;
            messageProgress = 0;
            keptBack = null;
            written.add(message);
            queue.poll();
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

    /** Ends every message, after {@link #endLending}, once the stream is closed and nothing more can be added. */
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

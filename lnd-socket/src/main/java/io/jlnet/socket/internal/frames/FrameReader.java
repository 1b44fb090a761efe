package io.jlnet.socket.internal.frames;

import static java.util.Objects.requireNonNull;

import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.FrameHeader;
import io.jlnet.socket.internal.wire.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Feeds a parser from a stream: small frames many to a read, and large payloads straight into their destination. */
public final class FrameReader {
    private static final int READS_PER_TURN = 4;

    private final Stream stream;
    private final Staging staging;
    private final FrameParser parser;
    /** Incomplete headers, between reads. */
    private final byte[] carried = new byte[FrameHeader.MAX_HEADERS_SIZE];

    private int carriedLength;
    /** The bytes that were read beyond a header whose verdict is deferred. */
    private @Nullable ByteBuffer held;
    /** The last {@link #held} buffer, for reuse: a router that is short of buffers defers many verdicts in a row. */
    private @Nullable ByteBuffer spare;

    private final @Nullable Lending lending;
    private @Nullable LentRead loan;
    private boolean lent;

    private long bytesRead;

    /** If {@code lending} is null, the loop reads all. */
    public FrameReader(Stream stream, Staging staging, FrameParser parser, @Nullable Lending lending) {
        this.lending = lending;
        this.stream = stream;
        this.staging = staging;
        this.parser = parser;
    }

    /** Reads for one turn, and returns false at the end of the stream. Not between a pause and {@link #resume}. */
    public boolean read() throws IOException {
        if (lent && !collect(requireNonNull(loan))) {
            return true;
        }
        for (int i = 0; i < READS_PER_TURN && !parser.isPaused() && !lendPayload(); i++) {
            ByteBuffer in = staging.in.clear();
            // Even an empty copy would load the array, a cache miss when there are many peers.
            if (carriedLength > 0) {
                in.put(carried, 0, carriedLength);
            }
            ByteBuffer direct = parser.directWindow();
            int directRoom = direct == null ? 0 : direct.remaining();
            limitReadAhead(in, directRoom);
            int room = directRoom + in.remaining();
            int count;
            try {
                count = direct == null ? stream.read(in) : stream.read(direct, in);
            } catch (IOException e) {
                if (direct != null && parser.fallBackToCopying()) {
                    continue;
                }
                throw e;
            }
            if (count <= 0) {
                return count == 0;
            }
            bytesRead += count;
            parser.stored(Math.min(count, directRoom));
            parse(in.flip());
            if (count < room || !parser.isInBulk()) {
                lendPayload();
                break;
            }
        }
        return true;
    }

    private boolean lendPayload() {
        if (lending != null && parser.isWorthLending()) {
            loan = loan != null ? loan : new LentRead(stream, lending, parser.headersSize);
            lent = true;
            parser.lendPayload(loan);
        }
        return lent;
    }

    /** Returns false if the I/O thread is still reading. */
    private boolean collect(LentRead read) throws IOException {
        if (!read.isStopped() && !read.isDone()) {
            return false;
        }
        Exception failure = read.failure();
        endLending();
        if (read.sinkFault != null) {
            parser.onSinkFailed(read.sinkFault);
        } else if (failure instanceof RuntimeException unexpected) {
            throw unexpected;
        } else if (failure instanceof IOException broken && !parser.fallBackToCopying()) {
            throw broken;
        }
        ByteBuffer beyond = read.takeBeyond(staging.in.clear()).flip();
        bytesRead += beyond.remaining();
        parse(beyond);
        return true;
    }

    /** Takes a lent payload back. Waits for a read that is under way. */
    public void endLending() {
        if (lent) {
            lent = false;
            requireNonNull(loan).recall();
            int count = loan.takeMoved();
            bytesRead += count;
            parser.stored(count);
        }
    }

    /** Returns whether an I/O thread is reading. */
    public boolean isLent() {
        return lent;
    }

    /** Returns the later of a time and that of an I/O thread's last progress. */
    public long progressSince(long time) {
        return lent ? requireNonNull(loan).progressSince(time) : time;
    }

    /** One large payload tends to follow another, and whatever of it is read ahead has to be copied. */
    private void limitReadAhead(ByteBuffer in, int directRoom) {
        if (directRoom > 0) {
            in.limit(parser.headersSize);
        } else if (parser.isInBulk() || bytesRead == 0) {
            in.limit(Math.min(in.capacity(), parser.payloadLeft() + parser.headersSize));
        } else {
            in.limit(Math.min(in.capacity(), parser.framesPerTurn() * parser.frameSize()));
        }
    }

    /** Continues after a deferred verdict. */
    public void resume() throws WireException {
        if (held != null) {
            parse(held);
        }
    }

    private void parse(ByteBuffer bytes) throws WireException {
        parser.parse(bytes);
        if (!parser.isPaused()) {
            held = null;
            carriedLength = bytes.remaining();
            if (carriedLength > 0) {
                bytes.get(carried, 0, carriedLength);
            }
        } else if (bytes != held) {
            carriedLength = 0;
            if (spare == null || spare.capacity() < bytes.remaining()) {
                spare = ByteBuffer.allocate(bytes.remaining()).order(ByteOrder.LITTLE_ENDIAN);
            }
            held = spare.clear().put(bytes).flip();
        }
    }

    /** Frees the spare buffer. */
    public void trim() {
        spare = null;
    }

    /** Returns whether a frame is partly read. */
    public boolean isInFrame() {
        return carriedLength > 0 || parser.payloadLeft() > 0;
    }

    public long bytesRead() {
        return bytesRead;
    }
}

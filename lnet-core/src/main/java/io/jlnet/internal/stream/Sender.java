package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/** Cuts a stream's flushed bytes into segments, and sends each until it is acknowledged. On the loop. */
final class Sender {
    private final Connection connection;
    private final Outbox outbox;
    private final LinkedQueue<Segment> segments = new LinkedQueue<>();
    private long next;
    private boolean ended;

    // As the peer has reported them.
    private long received;
    private long known;
    private long read;

    Sender(Connection connection, Outbox outbox) {
        this.connection = connection;
        this.outbox = outbox;
    }

    /** Frees what is acknowledged, and sends what is new. */
    void advance() {
        if (outbox.free(received)) {
            connection.user.tellWritable();
        }
        while (!ended && segments.size() < Frame.MAX_SEGMENTS) {
            Block block = outbox.nextToCut();
            if (block != null) {
                // Before the cut, so that a full heap cannot lose bytes.
                Segment segment = connection.endpoint.newSegment();
                int length = outbox.cut(block);
                boolean inline = length <= Frame.MAX_DATA && next + length <= read + Frame.DATA_WINDOW;
                add(segment, inline ? Frame.DATA : Frame.OFFER, block, length);
            } else if (outbox.isAtEnd()) {
                Segment segment = connection.endpoint.newSegment();
                ended = true;
                add(segment, Frame.FIN, null, 1);
            } else {
                return;
            }
        }
    }

    private void add(Segment segment, int kind, @Nullable Block block, int length) {
        segment.kind = kind;
        segment.block = block;
        segment.offset = next;
        segment.length = length;
        segment.key = 0;
        next += length;
        segments.add(segment);
        if (kind == Frame.OFFER) {
            segment.expose(requireNonNull(block));
        }
        send(segment);
    }

    private void send(Segment segment) {
        Frame frame = connection.newFrame(segment.kind);
        frame.offset = segment.offset;
        frame.length = segment.length;
        frame.key = segment.key;
        connection.send(segment.kind == Frame.DATA ? segment.block : null, segment.position());
    }

    /** Repeats the segments that the peer has not confirmed. */
    void resend() {
        for (Segment segment = segments.peek(); segment != null; segment = segment.next()) {
            if (segment.end() > known) {
                send(segment);
            }
        }
    }

    boolean isPossible(Frame frame) {
        return frame.known <= next;
    }

    boolean reportsReading(Frame frame) {
        return frame.read > read;
    }

    /** Returns whether the frame reports progress. */
    boolean onAcknowledgement(Frame frame) {
        boolean progress = frame.received > received || frame.known > known;
        received = Math.max(received, frame.received);
        known = Math.max(known, frame.known);
        read = Math.max(read, frame.read);
        for (Segment first = segments.peek(); first != null && first.end() <= received; first = segments.peek()) {
            segments.poll();
            first.retire();
        }
        return progress;
    }

    boolean hasUnacknowledged() {
        return received < next;
    }

    /** Returns whether a frame may have been lost, as against an offer that waits for the reader. */
    boolean hasUnconfirmed() {
        return known < next;
    }

    boolean isDone() {
        return ended && received == next;
    }

    boolean hasUndelivered() {
        return outbox.hasBytesAfter(received);
    }

    void stop() {
        for (Segment first = segments.poll(); first != null; first = segments.poll()) {
            first.retire();
        }
    }
}

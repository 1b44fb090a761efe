package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Puts a stream's segments in order, and pulls those on offer as its reader makes room. On the loop. */
final class Receiver {
    /** The peer's segments, and the parts that a tight budget splits them into. */
    private static final int MAX_PIECES = 4 * Frame.MAX_SEGMENTS;

    /** Early DATA takes memory even beyond the budget. At most one segment before it can have been split. */
    private static final int MAX_PIECES_FOR_DATA = Frame.MAX_SEGMENTS + 1;

    /** All before this offset has arrived. */
    long received;

    /** All before this offset has arrived or is on offer. */
    long known;

    private final Connection connection;
    private final Inbox inbox;

    /** By offset. */
    private final LinkedQueue<Piece> pieces = new LinkedQueue<>();

    /** The capacity of the pieces' blocks. */
    private long held;

    private boolean ended;
    private boolean discards;
    private @Nullable PullTimer timer;

    Receiver(Connection connection, Inbox inbox) {
        this.connection = connection;
        this.inbox = inbox;
    }

    boolean isDone() {
        return ended;
    }

    /** Returns false for a segment that is a repeat, or that breaks the rules. */
    boolean onSegment(Frame frame, ByteBuffer bytes, int at) {
        long end = frame.offset + frame.length;
        int most = frame.kind == Frame.DATA ? MAX_PIECES_FOR_DATA : MAX_PIECES;
        if (ended
                || frame.offset < known
                || (pieces.size() >= most && frame.offset > received)
                || (frame.kind == Frame.DATA && end > inbox.read() + Frame.DATA_WINDOW)) {
            return false;
        }
        Piece after = null;
        Piece before = pieces.peekLast();
        while (before != null && before.offset >= end) {
            after = before;
            before = before.previous();
        }
        if (before != null && before.end() > frame.offset) {
            return false;
        }
        Piece piece = connection.endpoint.newPiece().set(frame.offset, frame.length, frame.key, 0);
        piece.isFin = frame.kind == Frame.FIN;
        piece.arrived = frame.kind != Frame.OFFER || discards;
        if (frame.kind == Frame.DATA && !discards) {
            Block block = budget().takeAlways(connection.peer.receiving, held + inbox.held(), frame.length);
            block.append(bytes, at, frame.length);
            piece.block = block;
            held += block.capacity;
        }
        insertBefore(after, piece);
        for (Piece each = piece; each != null && each.offset == known; each = each.next()) {
            known = each.end();
        }
        deliver();
        return true;
    }

    private Budget budget() {
        return connection.endpoint.receiving;
    }

    private void insertBefore(@Nullable Piece after, Piece piece) {
        if (after == null) {
            pieces.add(piece);
        } else {
            pieces.addBefore(after, piece);
        }
    }

    private void deliver() {
        for (Piece first = pieces.peek();
                first != null && first.arrived && first.offset == received && !ended;
                first = pieces.peek()) {
            received = first.end();
            Block block = first.block;
            if (block != null) {
                first.block = null;
                held -= block.capacity;
                inbox.add(block);
            } else if (first.isFin) {
                ended = true;
                inbox.end();
            }
            remove(first);
        }
    }

    private void remove(Piece piece) {
        if (piece.pulling) {
            connection.peer.pulls.onEnd(piece);
        }
        held -= piece.block == null ? 0 : piece.block.capacity;
        pieces.remove(piece);
        piece.retire();
    }

    /** Starts as many GETs as there is room for. */
    void pull() {
        Piece piece = pieces.peek();
        while (piece != null && piece.offset < known && !ended && (timer == null || !timer.isPaused())) {
            if (piece.arrived || piece.pulling) {
                piece = piece.next();
                continue;
            }
            if (!connection.peer.pulls.admits(connection)) {
                return;
            }
            long read = inbox.read();
            long unread = inbox.held();
            Block block = unread == 0 && piece.offset == received
                    ? budget().takeAlways(connection.peer.receiving, held, piece.length)
                    : budget().take(connection.peer.receiving, held + unread, piece.length);
            if (block != null) {
                start(piece, block);
            } else if (inbox.wakeAt(read + 1)) {
                return;
            }
        }
    }

    private void start(Piece piece, Block block) {
        if (piece.length > block.capacity) {
            int first = block.capacity;
            insertBefore(
                    piece.next(),
                    connection
                            .endpoint
                            .newPiece()
                            .set(piece.offset + first, piece.length - first, piece.key, piece.position + first));
            piece.length = first;
        }
        piece.block = block;
        held += block.capacity;
        if (timer == null) {
            timer = new PullTimer(connection);
        }
        if (piece.pull(connection)) {
            connection.peer.pulls.onStart(piece);
            timer.arm();
        } else {
            abandon(piece);
            timer.pause();
        }
    }

    void onPulled(Piece piece) {
        connection.peer.pulls.onSuccess(piece);
        requireNonNull(timer).onSuccess();
        requireNonNull(piece.block).filled = piece.length;
        piece.arrived = true;
        long before = received;
        deliver();
        connection.onPulled(received > before);
    }

    void onPullFailed(Piece piece, LnetException why) {
        connection.peer.lastFailure = why;
        abandon(piece);
        requireNonNull(timer).pause();
    }

    @Nullable
    Piece longestWaiting() {
        Piece oldest = null;
        for (Piece piece = pieces.peek(); piece != null; piece = piece.next()) {
            if (piece.pulling && (oldest == null || piece.movedAt - oldest.movedAt < 0)) {
                oldest = piece;
            }
        }
        return oldest;
    }

    void abandonPulls(boolean evenMoving) {
        for (Piece piece = pieces.peek(); piece != null; piece = piece.next()) {
            if (piece.pulling && (evenMoving || !piece.isMoving())) {
                piece = abandon(piece);
            }
        }
    }

    /** The next GET needs fresh memory, since this one may still write. Returns the piece that takes its place. */
    private Piece abandon(Piece piece) {
        Piece again = connection.endpoint.newPiece().set(piece.offset, piece.length, piece.key, piece.position);
        pieces.addBefore(piece, again);
        remove(piece);
        return again;
    }

    /** From now on, acknowledges all without fetching it. */
    void discard() {
        if (discards) {
            return;
        }
        discards = true;
        abandonPulls(true);
        for (Piece piece = pieces.peek(); piece != null; piece = piece.next()) {
            piece.arrived = true;
        }
        deliver();
    }

    void stop() {
        for (Piece piece = pieces.peek(); piece != null; piece = pieces.peek()) {
            remove(piece);
        }
        if (timer != null) {
            timer.stop();
        }
    }
}

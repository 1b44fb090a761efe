package io.jlnet.internal.rpc.server;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Decides which of the pieces under way to or from one caller may have been lost. They share its link, so a piece's
 * wait counts only from when it, and all that were sent before it, last made progress. On the loop.
 */
final class LossDetector {
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LEAST_PATIENCE = TimeUnit.SECONDS.toNanos(2);
    private static final long MOST_PATIENCE = TimeUnit.MINUTES.toNanos(1);
    private static final int MOST_DOUBLINGS = 5;

    private final Loop loop;
    private final Alarm alarm;
    private final Runnable onIdle;
    /** Oldest first. */
    private final LinkedQueue<BulkChunk> pieces = new LinkedQueue<>();

    private long patience = LEAST_PATIENCE;
    private int doublings;
    private long serial;
    private long latestAnswered;
    private long answeredAt;
    private boolean ticking;

    LossDetector(Loop loop, Runnable onIdle) {
        this.loop = loop;
        this.alarm = loop.newAlarm(this::tick);
        this.onIdle = onIdle;
        this.answeredAt = loop.nanoTime();
    }

    void watch(BulkChunk piece) {
        piece.serial = ++serial;
        piece.sentAt = loop.nanoTime();
        piece.movedAt = piece.sentAt;
        pieces.add(piece);
        if (!ticking) {
            ticking = true;
            alarm.set(TICK);
        }
    }

    void onAnswered(BulkChunk piece) {
        long now = loop.nanoTime();
        long took = now - later(piece.sentAt, answeredAt);
        patience = Math.min(MOST_PATIENCE, Math.max(LEAST_PATIENCE, Math.max(2 * took, patience - patience / 4)));
        doublings = 0;
        answeredAt = now;
        latestAnswered = Math.max(latestAnswered, piece.serial);
        piece.movedAt = now;
        forget(piece);
    }

    void forget(BulkChunk piece) {
        BulkChunk next = piece.next();
        if (pieces.remove(piece) && next != null) {
            next.movedAt = later(next.movedAt, piece.movedAt);
        }
    }

    private void tick() {
        long now = loop.nanoTime();
        List<BulkChunk> lost = new ArrayList<>();
        BulkChunk before = null;
        for (BulkChunk piece = pieces.peek(); piece != null; before = piece, piece = piece.next()) {
            if (piece.isMoving()) {
                piece.movedAt = now;
            } else if (before != null) {
                piece.movedAt = later(piece.movedAt, before.movedAt);
            }
            long waited = now - piece.movedAt;
            if (piece.serial < latestAnswered && waited >= patience) {
                lost.add(piece);
            } else if (before == null && waited >= Math.min(MOST_PATIENCE, patience << doublings)) {
                // The link may only be slow, so just the oldest goes again. Its answer tells for the others.
                doublings = Math.min(MOST_DOUBLINGS, doublings + 1);
                lost.add(piece);
            }
        }
        lost.forEach(BulkChunk::onLost);
        ticking = !pieces.isEmpty();
        if (ticking) {
            alarm.set(TICK);
        } else {
            onIdle.run();
        }
    }

    private static long later(long one, long other) {
        return one - other > 0 ? one : other;
    }
}

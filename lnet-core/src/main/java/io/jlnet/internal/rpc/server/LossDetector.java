package io.jlnet.internal.rpc.server;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Decides which of the chunks in flight to or from one caller may have been lost. They share its link, so a chunk's
 * wait counts only from the last progress of that chunk or an earlier one. On the loop.
 */
final class LossDetector {
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long MIN_TIMEOUT = TimeUnit.SECONDS.toNanos(2);
    private static final long MAX_TIMEOUT = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_DOUBLINGS = 5;

    private final Loop loop;
    private final Alarm alarm;
    private final Runnable onIdle;
    /** Oldest first. */
    private final LinkedQueue<BulkChunk> chunks = new LinkedQueue<>();

    private long timeout = MIN_TIMEOUT;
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

    void watch(BulkChunk chunk) {
        chunk.serial = ++serial;
        chunk.sentAt = loop.nanoTime();
        chunk.movedAt = chunk.sentAt;
        chunks.add(chunk);
        if (!ticking) {
            ticking = true;
            alarm.set(TICK);
        }
    }

    void onAnswered(BulkChunk chunk) {
        long now = loop.nanoTime();
        long took = now - later(chunk.sentAt, answeredAt);
        timeout = Math.min(MAX_TIMEOUT, Math.max(MIN_TIMEOUT, Math.max(2 * took, timeout - timeout / 4)));
        doublings = 0;
        answeredAt = now;
        latestAnswered = Math.max(latestAnswered, chunk.serial);
        chunk.movedAt = now;
        forget(chunk);
    }

    void forget(BulkChunk chunk) {
        BulkChunk next = chunk.next();
        if (chunks.remove(chunk) && next != null) {
            next.movedAt = later(next.movedAt, chunk.movedAt);
        }
    }

    private void tick() {
        long now = loop.nanoTime();
        List<BulkChunk> lost = new ArrayList<>();
        BulkChunk before = null;
        for (BulkChunk chunk = chunks.peek(); chunk != null; before = chunk, chunk = chunk.next()) {
            if (chunk.isMoving()) {
                chunk.movedAt = now;
            } else if (before != null) {
                chunk.movedAt = later(chunk.movedAt, before.movedAt);
            }
            long waited = now - chunk.movedAt;
            if (chunk.serial < latestAnswered && waited >= timeout) {
                lost.add(chunk);
            } else if (before == null && waited >= Math.min(MAX_TIMEOUT, timeout << doublings)) {
                // The link may only be slow, so just the oldest is repeated. Its answer shows whether the others were
                // lost.
                doublings = Math.min(MAX_DOUBLINGS, doublings + 1);
                lost.add(chunk);
            }
        }
        lost.forEach(BulkChunk::onLost);
        ticking = !chunks.isEmpty();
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

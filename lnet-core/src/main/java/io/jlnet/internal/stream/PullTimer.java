package io.jlnet.internal.stream;

import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.concurrent.TimeUnit;

/** Decides when a stream's GETs are lost, and when to try again after a failure. On the loop. */
final class PullTimer {
    static final long MIN_TIMEOUT = TimeUnit.SECONDS.toNanos(1);

    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(8);
    private static final int MAX_DOUBLINGS = 5;

    private final Connection connection;
    private final Peer peer;
    private final Loop loop;
    private final Alarm alarm;
    private boolean armed;
    private boolean paused;
    private int failures;
    private int losses;
    private long movedAt;

    /** How long GETs have been failing or lost, with none succeeding. */
    private long fruitless;

    PullTimer(Connection connection) {
        this.connection = connection;
        this.peer = connection.peer;
        this.loop = connection.endpoint.loop;
        this.alarm = loop.newAlarm(this::onAlarm);
        this.movedAt = loop.nanoTime();
    }

    boolean isPaused() {
        return paused;
    }

    void onStart(Piece piece) {
        piece.serial = ++peer.pullsStarted;
        piece.startedAt = loop.nanoTime();
        arm();
    }

    private void arm() {
        if (!armed) {
            armed = true;
            alarm.set(TICK);
        }
    }

    void onSuccess(Piece piece) {
        long now = loop.nanoTime();
        long took = Math.min(now - piece.startedAt, now - peer.pulledAt);
        peer.pullTimeout = Math.max(MIN_TIMEOUT, Math.max(2 * took, peer.pullTimeout - peer.pullTimeout / 4));
        peer.pulledAt = now;
        peer.latestPulled = Math.max(peer.latestPulled, piece.serial);
        failures = 0;
        losses = 0;
        fruitless = 0;
    }

    void pause() {
        if (!paused) {
            long pause = FIRST_PAUSE << Math.min(failures++, MAX_DOUBLINGS);
            fruitless += pause;
            paused = true;
            armed = true;
            alarm.set(pause);
        }
    }

    private void onAlarm() {
        armed = false;
        paused = false;
        Piece oldest = connection.receiver.oldestPull();
        if (oldest != null) {
            check(oldest);
            arm();
        }
        if (fruitless >= connection.endpoint.peerTimeout && failures + losses > 2) {
            connection.giveUp("the bytes that it offers could not be fetched");
        } else {
            connection.advance();
        }
    }

    private void check(Piece oldest) {
        long now = loop.nanoTime();
        if (oldest.isMoving()) {
            movedAt = now;
            peer.pulledAt = now;
            return;
        }
        long waited = Math.min(now - oldest.startedAt, now - movedAt);
        if (oldest.serial > peer.latestPulled) {
            // It may be queued behind those of other streams.
            waited = Math.min(waited, now - peer.pulledAt);
        }
        long timeout = Math.max(
                Math.min(peer.pullTimeout, connection.endpoint.peerTimeout / 4),
                MIN_TIMEOUT << Math.min(losses / 2, 2));
        if (waited >= timeout) {
            losses++;
            fruitless += timeout;
            connection.receiver.abandonPulls(false);
        }
    }

    void stop() {
        alarm.cancel();
    }
}

package io.jlnet.internal.stream;

import io.jlnet.lnet.Alarm;
import java.util.concurrent.TimeUnit;

/** Decides when a stream's GETs are lost, and when to try again after a failure. On the loop. */
final class PullTimer {
    private static final long MIN_TIMEOUT = TimeUnit.SECONDS.toNanos(1);
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(8);
    private static final int MAX_DOUBLINGS = 5;

    private final Connection connection;
    private final Alarm alarm;
    private boolean armed;
    private boolean paused;
    private int failures;
    private int losses;

    /** How long GETs have been failing or lost, with none succeeding. */
    private long fruitless;

    PullTimer(Connection connection) {
        this.connection = connection;
        this.alarm = connection.endpoint.loop.newAlarm(this::onAlarm);
    }

    boolean isPaused() {
        return paused;
    }

    void arm() {
        if (!armed) {
            armed = true;
            alarm.set(TICK);
        }
    }

    void onSuccess() {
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
        Piece oldest = connection.receiver.longestWaiting();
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
        PullWindow pulls = connection.peer.pulls;
        long timeout = Math.max(
                Math.min(pulls.timeout(), connection.endpoint.peerTimeout / 4), MIN_TIMEOUT << Math.min(losses, 4));
        if (pulls.waited(oldest) >= timeout) {
            losses++;
            fruitless += timeout;
            connection.receiver.abandonPulls(false);
        }
    }

    void stop() {
        alarm.cancel();
    }
}

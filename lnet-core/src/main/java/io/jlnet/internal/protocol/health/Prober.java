package io.jlnet.internal.protocol.health;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pings over one path, one ping at a time, and updates the path's health from the results. */
final class Prober {
    private static final Duration MIN_PING_TIMEOUT = Duration.ofSeconds(3);
    /**
     * Silence on all paths is not held against any at first, but it must not keep the peer's monitor ticking for ever.
     */
    private static final int MAX_IGNORED_MISSES = 3;

    final Path path;
    /** Whether the peer gave a sign of life on it since the previous sample. */
    boolean heard;
    /** Whether it has had traffic since the last probe. */
    boolean needsProbe;

    int silentTicks;
    int misses;
    long pingedAt;
    long missedAt;

    final MtuCheck mtuCheck;

    private final Engine engine;
    private final Discovery discovery;
    private final Activity activity = new Activity();
    private final Path[] pathAlone;
    private long gainedAt;
    private long progress;
    private boolean pinging;
    private boolean pingCounts;
    private boolean movedSincePing;
    private boolean leftAsDown;

    Prober(Engine engine, Discovery discovery, Path path) {
        this.engine = engine;
        this.discovery = discovery;
        this.path = path;
        this.mtuCheck = new MtuCheck(path, engine.loop);
        this.pathAlone = new Path[] {path};
        this.pingedAt = engine.loop.now();
        this.missedAt = pingedAt;
        this.gainedAt = pingedAt;
    }

    /** Reads the path's activity since the last sample, and returns whether there was traffic. */
    boolean sample() {
        activity.sample(pathAlone);
        boolean used = activity.used || path.movable > 0 || path.held > 0 || path.longUnderWay > 0;
        mtuCheck.sample();
        heard = activity.heard;
        needsProbe |= used;
        // Under packet loss a ping can wait long behind bulk. Progress reported by the device shows that this path
        // works, though not that the peer is alive.
        long before = progress;
        progress = path.local.link().progress(path.remote.nid);
        if (heard || isBlockedByUs() || (progress != before && path.isConnected())) {
            silentTicks = 0;
            movedSincePing = true;
        }
        if (isSuspect()) {
            path.local.link().probe(path.remote.nid);
        }
        return used;
    }

    /**
     * A deferred message may be blocking the reply, and a link that reports no device progress cannot rule that out.
     */
    private boolean isBlockedByUs() {
        return path.held > 0 && progress == 0;
    }

    boolean failsOver() {
        return engine.settings.isOn(Setting.FAILOVER_MS) && engine.settings.isOn(Setting.HEALTH_SENSITIVITY);
    }

    boolean isBusy() {
        return pinging || ((needsProbe || (mtuCheck.isTestDue() && failsOver())) && path.isHealthy() && misses == 0);
    }

    /** A slow dial is not suspect, unless messages that could take another path wait for it. */
    boolean isSuspect() {
        return pinging && !heard && !isBlockedByUs() && (path.isConnected() || path.movable > 0);
    }

    void probe() {
        if (pinging || !path.local.isUp()) {
            return;
        }
        pinging = true;
        path.recoveryPings += path.health() < Path.MAX_HEALTH ? 1 : 0;
        needsProbe = false;
        pingedAt = engine.loop.now();
        movedSincePing = false;
        long signsOfLifeBefore = path.signsOfLife;
        Duration failover = Duration.ofMillis(engine.settings.get(Setting.FAILOVER_MS));
        Duration timeout = Collections.max(List.of(MIN_PING_TIMEOUT, failover.plus(failover.dividedBy(2))));
        pingCounts = !failsOver() || mtuCheck.beforePing();
        discovery.probe(
                path, timeout, failure -> onProbed(failure, movedSincePing || path.signsOfLife != signsOfLifeBefore));
    }

    private void onProbed(@Nullable LnetException failure, boolean moved) {
        pinging = false;
        if (failure == null && !path.isDown()) {
            misses = 0;
            if (path.health() < Path.MAX_HEALTH && pingCounts && mtuCheck.holdDownLeft() <= 0) {
                int gain = engine.settings.get(Setting.HEALTH_SENSITIVITY);
                if (!path.isSetLow()) {
                    path.setHealth(gain == 0 ? Path.MAX_HEALTH : path.health() + gain);
                } else if (nanosToNextGain() <= 0) {
                    gainedAt = engine.loop.now();
                    path.setHealth(path.health() + gain);
                }
            }
            return;
        }
        misses++;
        missedAt = engine.loop.now();
        // The link reports any other failure by itself.
        if (failure != null && failure.reason() == Reason.TIMED_OUT) {
            if (moved) {
                misses = 0;
                needsProbe = true;
            } else {
                onSilence(Fault.of(failure));
            }
        }
    }

    /** A path that was set low regains health at the kernel's pace, however often it is pinged. */
    long nanosToNextGain() {
        return gainedAt + engine.settings.seconds(Setting.RECOVERY_INTERVAL).toNanos() - engine.loop.now();
    }

    private void onSilence(Fault why) {
        if (path.local.closedBy != null) {
            return;
        }
        if (!path.isConnected() && path.load == 0) {
            // A new dial gets through a repaired rail sooner than an old one that has backed off.
            giveUp(new Fault(Reason.PEER_UNREACHABLE, why.detail()));
        } else if (misses >= MAX_IGNORED_MISSES) {
            engine.liveness.recordFailure(path, why);
        } else {
            needsProbe = true;
        }
    }

    /** Gives up at once a path whose interface has gone down, if a healthy one exists. */
    void leaveIfDown(Path best) {
        boolean down = !path.local.isUp();
        if (down && !leftAsDown && best.isHealthy() && (path.isConnected() || path.load > 0)) {
            leftAsDown = true;
            giveUp(new Fault(Reason.INTERFACE_DOWN, path.local.nid + " went down"));
        }
        leftAsDown &= down;
    }

    void giveUp(Fault why) {
        silentTicks = 0;
        engine.paths.giveUp(path, why);
    }
}

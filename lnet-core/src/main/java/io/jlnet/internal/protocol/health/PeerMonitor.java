package io.jlnet.internal.protocol.health;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Reason;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Detects the dead paths to one peer, and recovers them. A path is given up only if it stays silent while the peer
 * answers on another. So a pause of this process or of the peer does not fail a path.
 */
final class PeerMonitor {
    /** The failover time in ticks: up to two to notice the silence, one to send a probe, and the silent ticks. */
    private static final int TICKS = 8;

    private static final int MAX_SILENT_TICKS = 5;
    private static final long USUAL_TICK = TimeUnit.MILLISECONDS.toNanos(Setting.FAILOVER_MS.byDefault / TICKS);
    private static final long STANDBY_INTERVAL = TimeUnit.SECONDS.toNanos(10);
    /** A path that has never worked probably never will, so its retry interval doubles up to this many times. */
    private static final int MAX_DOUBLINGS = 4;

    private static final long NEVER = Long.MAX_VALUE;

    private final Engine engine;
    private final Discovery discovery;
    private final Peer peer;
    private final Timer timer = new Timer(this::tick);
    private Prober[] probers = {};
    private boolean ticking;
    private long lastUsed;

    PeerMonitor(Engine engine, Discovery discovery, Peer peer) {
        this.engine = engine;
        this.discovery = discovery;
        this.peer = peer;
        this.lastUsed = engine.loop.now();
    }

    /** Returns whether a peer has several paths to choose from. */
    static boolean isNeeded(Engine engine, Peer peer) {
        return !peer.isGone() && peer.isMultiRail() && engine.paths.ranking.of(peer).length > 1;
    }

    void onChange() {
        Path[] paths = engine.paths.ranking.of(peer);
        Map<Path, Prober> known = Stream.of(probers).collect(Collectors.toMap(each -> each.path, each -> each));
        probers = Stream.of(paths)
                .map(path -> known.computeIfAbsent(path, added -> new Prober(engine, discovery, added)))
                .toArray(Prober[]::new);
        for (Prober prober : probers) {
            prober.leaveIfDown(paths[0]);
        }
        wake();
    }

    void wake() {
        if (!ticking) {
            ticking = true;
            engine.loop.schedule(timer, tickNanos());
        }
    }

    void stop() {
        engine.loop.cancel(timer);
    }

    private long tickNanos() {
        int failover = engine.settings.get(Setting.FAILOVER_MS);
        return failover == 0 ? USUAL_TICK : TimeUnit.MILLISECONDS.toNanos(failover) / TICKS;
    }

    private void tick() {
        if (engine.isClosing()) {
            return;
        }
        int heard = 0;
        int longest = 0;
        boolean used = false;
        for (Prober prober : probers) {
            used |= prober.sample();
            heard += prober.heard ? 1 : 0;
            longest = Math.max(longest, prober.mtuCheck.longest);
        }
        lastUsed = used ? engine.loop.now() : lastUsed;
        boolean anySuspect = false;
        for (Prober prober : probers) {
            prober.mtuCheck.longest = longest;
            anySuspect |= checkSilence(prober, heard > 0);
        }
        long wait = used || anySuspect ? 0 : NEVER;
        for (Prober prober : probers) {
            boolean checksPeer = anySuspect && (prober.path.isConnected() || prober.path.isHealthy());
            long due = checksPeer ? 0 : nanosToProbe(prober, used);
            prober.path.pingPlanned = due != NEVER;
            prober.path.pingAt = engine.loop.now() + due;
            if (due <= 0) {
                prober.probe();
            }
            wait = Math.min(wait, prober.isBusy() ? 0 : due);
        }
        ticking = wait <= tickNanos();
        if (wait != NEVER) {
            engine.loop.schedule(timer, Math.max(wait, tickNanos()));
        }
    }

    /** Gives up a path that has been silent for too long. Returns whether the path is still suspect. */
    private boolean checkSilence(Prober prober, boolean peerIsAlive) {
        if (!prober.failsOver()) {
            return false;
        }
        prober.needsProbe |= prober.mtuCheck.testEvery(tickNanos() * TICKS / 2);
        boolean suspect = prober.isSuspect();
        if (suspect && peerIsAlive && ++prober.silentTicks >= MAX_SILENT_TICKS) {
            prober.giveUp(new Fault(Reason.CONNECTION_LOST, "it fell silent while the peer answered on another path"));
            return false;
        }
        return suspect;
    }

    private long nanosToProbe(Prober prober, boolean peerIsUsed) {
        Path path = prober.path;
        long now = engine.loop.now();
        if (!path.local.isUp() || !path.isDialable()) {
            return NEVER;
        }
        if (prober.misses > 0 && !(prober.heard && !path.isDown())) {
            return path.isHealthy() && !prober.needsProbe && !peerIsUsed
                    ? NEVER
                    : prober.missedAt + retryDelay(prober) - now;
        }
        if (path.grade() == Path.Grade.SET_LOW) {
            return engine.settings.isOn(Setting.HEALTH_SENSITIVITY) ? prober.nanosToNextGain() : NEVER;
        }
        if (!path.isHealthy()) {
            return path.isConnected()
                    ? Math.max(0, prober.mtuCheck.holdDownLeft())
                    : Math.min(path.failedAt() + retryDelay(prober) - now, retryDelay(prober));
        }
        // A standby path is kept connected and tested while the peer is in use.
        boolean standby = peerIsUsed && (!path.isConnected() || now - prober.pingedAt > STANDBY_INTERVAL);
        return !prober.heard && (prober.needsProbe || standby) ? 0 : NEVER;
    }

    /** The delay grows with the time for which the peer has been unused. */
    private long retryDelay(Prober prober) {
        long min = TimeUnit.SECONDS.toNanos(engine.settings.get(Setting.RECOVERY_INTERVAL));
        int doublings = prober.path.hasWorked() ? 0 : Math.min(prober.misses, MAX_DOUBLINGS);
        long idle = prober.missedAt - lastUsed;
        long max = TimeUnit.SECONDS.toNanos(engine.settings.get(Setting.MAX_RECOVERY_PING_INTERVAL));
        return Math.min(max, Math.max(min << doublings, idle / 4));
    }
}

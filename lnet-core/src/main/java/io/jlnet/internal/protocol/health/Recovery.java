package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.loop.Timer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Pings back to full health the paths of peers that have no {@link PeerMonitor}. A disconnected peer is left alone: it
 * may be a client that has exited, and its next connection restores the path's health.
 */
final class Recovery {
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(3);

    private final Engine engine;
    private final Discovery discovery;
    private final Set<Path> recovering = new HashSet<>();

    Recovery(Engine engine, Discovery discovery) {
        this.engine = engine;
        this.discovery = discovery;
    }

    void review(Peer peer) {
        for (Path path : engine.paths.ranking.of(peer)) {
            if (isNeeded(path) && recovering.add(path)) {
                plan(path, interval());
            }
        }
    }

    private boolean isNeeded(Path path) {
        return path.wantsRecovery()
                && path.local.closedBy == null
                && path.local.isUp()
                && engine.settings.isOn(Setting.HEALTH_SENSITIVITY)
                && !engine.isClosing()
                && engine.peers.find(path.remote.nid) == path.remote
                && !PeerMonitor.isNeeded(engine, path.peer());
    }

    private long interval() {
        return engine.settings.seconds(Setting.RECOVERY_INTERVAL).toNanos();
    }

    private long backOff(long waited) {
        return Math.min(
                2 * waited,
                engine.settings.seconds(Setting.MAX_RECOVERY_PING_INTERVAL).toNanos());
    }

    private void plan(Path path, long wait) {
        path.pingPlanned = true;
        path.pingAt = engine.loop.now() + wait;
        engine.loop.schedule(new Timer(() -> ping(path, wait)), wait);
    }

    private void ping(Path path, long waited) {
        path.pingPlanned = false;
        if (!isNeeded(path)) {
            recovering.remove(path);
            return;
        }
        path.recoveryPings++;
        discovery.probe(path, PING_TIMEOUT, failure -> {
            if (failure == null) {
                path.setHealth(path.health() + engine.settings.get(Setting.HEALTH_SENSITIVITY));
            }
            recovering.remove(path);
            if (isNeeded(path) && recovering.add(path)) {
                plan(path, failure == null ? interval() : backOff(waited));
            }
        });
    }
}

package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.loop.Timer;

/** Raises an interface's health that was set by hand, at the rate of path recovery. There may be no peer to ping. */
final class InterfaceRecovery {
    private final Engine engine;
    private final Timer timer = new Timer(this::tick);

    InterfaceRecovery(Engine engine) {
        this.engine = engine;
    }

    void wake() {
        if (!timer.isSet() && engine.interfaces.all().stream().anyMatch(local -> local.health < Path.MAX_HEALTH)) {
            engine.loop.schedule(
                    timer, engine.settings.seconds(Setting.RECOVERY_INTERVAL).toNanos());
        }
    }

    private void tick() {
        for (LocalEnd local : engine.interfaces.all()) {
            if (local.isUp()) {
                local.health =
                        Math.min(Path.MAX_HEALTH, local.health + engine.settings.get(Setting.HEALTH_SENSITIVITY));
            }
        }
        if (!engine.isClosing()) {
            wake();
        }
    }
}

package io.jlnet.internal.health;

import io.jlnet.internal.engine.Engine;
import io.jlnet.internal.loop.Timer;
import io.jlnet.internal.peers.LocalEnd;
import io.jlnet.internal.peers.Path;
import io.jlnet.internal.policy.Setting;

/** Raises the health that an interface was given by hand, at the pace of its paths. There may be no peer to ping. */
final class InterfaceRecovery {
    private final Engine engine;
    private final Timer timer = new Timer(this::tick);

    InterfaceRecovery(Engine engine) {
        this.engine = engine;
    }

    void wake() {
        if (!timer.isSet() && engine.interfaces.all().stream().anyMatch(local -> local.health < Path.WHOLE)) {
            engine.loop.schedule(
                    timer, engine.settings.seconds(Setting.RECOVERY_INTERVAL).toNanos());
        }
    }

    private void tick() {
        for (LocalEnd local : engine.interfaces.all()) {
            if (local.isUp()) {
                local.health = Math.min(Path.WHOLE, local.health + engine.settings.get(Setting.HEALTH_SENSITIVITY));
            }
        }
        if (!engine.isClosing()) {
            wake();
        }
    }
}

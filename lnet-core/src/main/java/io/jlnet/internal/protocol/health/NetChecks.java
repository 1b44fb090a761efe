package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Net;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a {@link NetCheck} on each net while this node routes. */
final class NetChecks {
    private static final long TICK = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final Discovery discovery;
    private final Timer timer = new Timer(this::review);
    private final Map<Net, NetCheck> checks = new LinkedHashMap<>();

    NetChecks(Engine engine, Discovery discovery) {
        this.engine = engine;
        this.discovery = discovery;
    }

    void review() {
        if (engine.isClosing()) {
            return;
        }
        boolean routing = engine.settings.isOn(Setting.ROUTING);
        List<Net> nets = engine.interfaces.all().stream()
                .map(local -> local.nid.net())
                .filter(net -> routing && !net.equals(Net.LO))
                .distinct()
                .toList();
        checks.keySet().stream().filter(net -> !nets.contains(net)).forEach(net -> discovery.reportNet(net, true));
        checks.keySet().retainAll(nets);
        for (Net net : nets) {
            checks.computeIfAbsent(net, added -> new NetCheck(engine, discovery, added))
                    .sample();
        }
        if (routing) {
            engine.loop.schedule(timer, TICK);
        }
    }
}

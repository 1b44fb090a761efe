package io.jlnet.internal.protocol.health;

import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.runtime.loop.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Pings the peers whose messages this node has deferred. Those messages may block the peer's own pings, and ours keep
 * it from treating the path, or the gateway, as dead.
 */
final class HoldKeepalives {
    private static final Duration INTERVAL = Duration.ofMillis(400);

    private final Engine engine;
    private final Discovery discovery;
    private final List<Path> paths = new ArrayList<>();
    private final Timer timer = new Timer(this::pingAll);

    HoldKeepalives(Engine engine, Discovery discovery) {
        this.engine = engine;
        this.discovery = discovery;
    }

    void add(Path path) {
        paths.add(path);
        if (!timer.isSet()) {
            engine.loop.schedule(timer, INTERVAL.toNanos());
        }
    }

    private void pingAll() {
        int kept = 0;
        for (int i = 0; i < paths.size(); i++) {
            Path path = paths.get(i);
            path.holdNoted = path.held > 0 && !engine.isClosing();
            if (path.holdNoted) {
                paths.set(kept++, path);
            }
        }
        while (paths.size() > kept) {
            paths.remove(paths.size() - 1);
        }
        for (int i = 0; i < kept; i++) {
            // A peer that has never sent its NID list does no health checks, and may not answer pings.
            if (paths.get(i).peer().info != null) {
                discovery.probe(paths.get(i), INTERVAL, failure -> {});
            }
        }
        if (kept > 0) {
            engine.loop.schedule(timer, INTERVAL.toNanos());
        }
    }
}

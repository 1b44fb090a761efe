package io.jlnet.internal.protocol.health;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.discovery.Discovery;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.routing.Gateway;
import io.jlnet.internal.protocol.routing.RouteTable;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Pings one gateway: at intervals, which also keeps a kernel router's interface marked up; sooner while a route through
 * it is down; and as soon as it falls silent under traffic that another gateway could take.
 */
final class GatewayCheck {
    private static final long TICK = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST_DOUBLINGS = 3;

    private final Engine engine;
    private final Discovery discovery;
    private final RouteTable routes;
    private final Gateway gateway;
    private final Runnable onEnd;
    private final Timer timer = new Timer(this::tick);
    private final Activity activity = new Activity();
    private long due;
    private long askedAt;
    private boolean ticking;
    private boolean doubted;
    private boolean asking;
    private int badChecks;

    GatewayCheck(Engine engine, Discovery discovery, Gateway gateway, Runnable onEnd) {
        this.engine = engine;
        this.discovery = discovery;
        this.routes = engine.paths.routes;
        this.gateway = gateway;
        this.onEnd = onEnd;
        this.askedAt = engine.loop.now() - TICK;
    }

    void checkSoon() {
        due = askedAt + TICK;
        ticking = true;
        engine.loop.schedule(timer, Math.max(0, due - engine.loop.now()));
    }

    void wake() {
        if (!ticking) {
            ticking = true;
            engine.loop.schedule(timer, Math.max(0, Math.min(TICK, due - engine.loop.now())));
        }
    }

    /** A connection that ends or begins may be the first news of a gateway that has gone or come back. */
    void onChange() {
        routes.review(gateway);
        Path path = bestPath();
        boolean surprising =
                path != null && (gateway.silence == null ? !isFit(path) : isFit(path) && path.isConnected());
        // The push that would bring a route back may never come.
        if (!asking && (surprising || (badChecks == 0 && !areRoutesUp()))) {
            checkSoon();
        }
    }

    /** A health that was set by hand says nothing of the gateway. */
    private static boolean isFit(Path path) {
        return path.isWhole() || path.grade() == Path.Grade.SET_LOW;
    }

    private boolean areRoutesUp() {
        return routes.through(gateway).stream().allMatch(state -> state.trouble() == null);
    }

    private @Nullable Path bestPath() {
        return engine.paths.selection.toGateway(gateway.nid, Nid.ANY, null);
    }

    private Path[] paths() {
        return engine.paths.ranking.of(engine.peers.get(gateway.nid).peer());
    }

    private boolean isOver() {
        return engine.isClosing() || routes.gateway(gateway.nid) != gateway;
    }

    private void tick() {
        if (isOver()) {
            onEnd.run();
            return;
        }
        activity.look(paths());
        doubted |= activity.used && routes.hasStandIn(gateway);
        if (!asking && (engine.loop.now() - due >= 0 || (doubted && !activity.heard))) {
            ask();
        }
        ticking = activity.used || doubted || asking;
        engine.loop.schedule(timer, ticking ? TICK : Math.max(0, due - engine.loop.now()));
    }

    private void ask() {
        Path path = bestPath();
        askedAt = engine.loop.now();
        doubted = false;
        if (path == null) {
            conclude("this node has no NID that can reach the gateway");
            return;
        }
        asking = true;
        long signsBefore = path.signs;
        discovery.probe(path, engine.settings.seconds(Setting.ROUTER_PING_TIMEOUT), failure -> {
            asking = false;
            if (!isOver()) {
                onProbed(path, failure, path.signs != signsBefore);
            }
        });
    }

    private void onProbed(Path path, @Nullable LnetException failure, boolean heardMeanwhile) {
        if (failure == null) {
            if (!path.isSetLow()) {
                path.setHealth(Path.WHOLE);
            }
            conclude(null);
            return;
        }
        Fault why = new Fault(Reason.CONNECTION_LOST, "the gateway does not answer: " + failure.getMessage());
        if (failure.reason() == Reason.TIMED_OUT && heardMeanwhile && path.isConnected()) {
            // It is only busy.
            checkSoon();
            return;
        }
        Path other = engine.paths.selection.toGateway(gateway.nid, Nid.ANY, path);
        boolean hasOtherPath = other != null && other.isWhole() && engine.settings.isOn(Setting.HEALTH_SENSITIVITY);
        if (hasOtherPath) {
            checkSoon();
        } else {
            conclude(why.detail());
        }
        if (path.local.closedBy == null && (hasOtherPath || routes.hasStandIn(gateway) || !path.isConnected())) {
            engine.paths.giveUp(path, why);
        } else {
            engine.liveness.blame(path, why);
        }
    }

    private void conclude(@Nullable String silence) {
        gateway.silence = silence;
        routes.review(gateway);
        boolean allUp = areRoutesUp();
        long interval =
                engine.settings.seconds(Setting.ALIVE_ROUTER_CHECK_INTERVAL).toNanos();
        due = engine.loop.now() + (allUp ? interval : Math.min(interval, TICK << Math.min(badChecks, MOST_DOUBLINGS)));
        badChecks = allUp ? 0 : badChecks + 1;
        wake();
    }
}

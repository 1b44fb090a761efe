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
    private static final int MAX_DOUBLINGS = 3;

    private final Engine engine;
    private final Discovery discovery;
    private final RouteTable routes;
    private final Gateway gateway;
    private final Runnable onEnd;
    private final Timer timer = new Timer(this::tick);
    private final Activity activity = new Activity();
    private long due;
    private long pingedAt;
    private boolean ticking;
    private boolean needsProbe;
    private boolean pinging;
    private int badChecks;

    GatewayCheck(Engine engine, Discovery discovery, Gateway gateway, Runnable onEnd) {
        this.engine = engine;
        this.discovery = discovery;
        this.routes = engine.paths.routes;
        this.gateway = gateway;
        this.onEnd = onEnd;
        this.pingedAt = engine.loop.now() - TICK;
    }

    void checkSoon() {
        due = pingedAt + TICK;
        ticking = true;
        engine.loop.schedule(timer, Math.max(0, due - engine.loop.now()));
    }

    void wake() {
        if (!ticking) {
            ticking = true;
            engine.loop.schedule(timer, Math.max(0, Math.min(TICK, due - engine.loop.now())));
        }
    }

    /** A connection that ends or starts may be the first sign that a gateway went down or came back. */
    void onChange() {
        routes.review(gateway);
        Path path = bestPath();
        boolean contradictsState = path != null
                && (gateway.unreachableReason == null ? !isUsable(path) : isUsable(path) && path.isConnected());
        // A route that is down is checked too, since the push that would bring it back may never come.
        if (!pinging && (contradictsState || (badChecks == 0 && !areRoutesUp()))) {
            checkSoon();
        }
    }

    /** A health that was set by hand says nothing of the gateway. */
    private static boolean isUsable(Path path) {
        return path.isHealthy() || path.grade() == Path.Grade.SET_LOW;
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
        activity.sample(paths());
        needsProbe |= activity.used && routes.hasAlternative(gateway);
        if (!pinging && (engine.loop.now() - due >= 0 || (needsProbe && !activity.heard))) {
            ping();
        }
        ticking = activity.used || needsProbe || pinging;
        engine.loop.schedule(timer, ticking ? TICK : Math.max(0, due - engine.loop.now()));
    }

    private void ping() {
        Path path = bestPath();
        pingedAt = engine.loop.now();
        needsProbe = false;
        if (path == null) {
            conclude("this node has no NID that can reach the gateway");
            return;
        }
        pinging = true;
        long signsOfLifeBefore = path.signsOfLife;
        discovery.probe(path, engine.settings.seconds(Setting.ROUTER_PING_TIMEOUT), failure -> {
            pinging = false;
            if (!isOver()) {
                onProbed(path, failure, path.signsOfLife != signsOfLifeBefore);
            }
        });
    }

    private void onProbed(Path path, @Nullable LnetException failure, boolean heardMeanwhile) {
        if (failure == null) {
            if (!path.isSetLow()) {
                path.setHealth(Path.MAX_HEALTH);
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
        boolean hasOtherPath = other != null && other.isHealthy() && engine.settings.isOn(Setting.HEALTH_SENSITIVITY);
        if (hasOtherPath) {
            checkSoon();
        } else {
            conclude(why.detail());
        }
        if (path.local.closedBy == null && (hasOtherPath || routes.hasAlternative(gateway) || !path.isConnected())) {
            engine.paths.giveUp(path, why);
        } else {
            engine.liveness.recordFailure(path, why);
        }
    }

    private void conclude(@Nullable String unreachableReason) {
        gateway.unreachableReason = unreachableReason;
        routes.review(gateway);
        boolean allUp = areRoutesUp();
        long interval =
                engine.settings.seconds(Setting.ALIVE_ROUTER_CHECK_INTERVAL).toNanos();
        due = engine.loop.now() + (allUp ? interval : Math.min(interval, TICK << Math.min(badChecks, MAX_DOUBLINGS)));
        badChecks = allUp ? 0 : badChecks + 1;
        wake();
    }
}

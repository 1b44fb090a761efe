package io.jlnet.internal.protocol.routing;

import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.Net;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A route in a node's table, and whether it can be used. */
public final class RouteState {
    public final Route route;
    public final Gateway gateway;
    /** When it was last chosen, for round-robin among routes of equal cost. */
    public long lastTurn;

    private @Nullable String trouble;
    private boolean singleHop;

    RouteState(Route route, Gateway gateway) {
        this.route = route;
        this.gateway = gateway;
    }

    /** Says why it is down, or returns null if it is up. */
    public @Nullable String trouble() {
        return trouble;
    }

    /** Returns whether the gateway itself is on the remote net, as far as is known. */
    public boolean isSingleHop() {
        return singleHop;
    }

    /** Updates its state from the gateway's latest ping reply or push, and returns whether it went up or down. */
    boolean review(@Nullable PingInfo info, boolean needsFarSide) {
        boolean wasUp = trouble == null;
        singleHop = route.hops() == 1
                || (info != null && on(info, route.net()).findAny().isPresent());
        if (gateway.unreachableReason != null || info == null) {
            trouble = gateway.unreachableReason;
        } else if (info.has(PingInfo.NOT_ROUTING)) {
            trouble = "the gateway has routing turned off";
        } else if (on(info, gateway.nid.net()).noneMatch(PingInfo.Entry::up)) {
            trouble = "the gateway has no interface up on " + gateway.nid.net();
        } else if (singleHop && needsFarSide && on(info, route.net()).noneMatch(PingInfo.Entry::up)) {
            trouble = "the gateway has no interface up on " + route.net();
        } else {
            trouble = null;
        }
        return wasUp != (trouble == null);
    }

    private static Stream<PingInfo.Entry> on(PingInfo info, Net net) {
        return info.entries().stream().filter(entry -> entry.nid().net().equals(net));
    }
}

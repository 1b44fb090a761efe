package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the kernel's gateways and routes that are down. It is an error if a net has no other route that is up. */
record RouteChecks(RunningState state) {
    private static final Pattern NOT_ROUTING =
            Pattern.compile("eer (" + RunningState.NID + ") is being used as a gateway but routing feature is not");

    private static final Pattern CAME_UP =
            Pattern.compile("through (" + RunningState.NID + ") has gone from down to up");

    List<Finding> findings() {
        Set<String> gatewaysDown = state.gatewaysDown();
        KernelLog log = new KernelLog(state.kernel());
        Map<String, KernelLog.Entry> notRouting = new HashMap<>();
        log.recent(NOT_ROUTING).stream()
                .filter(line -> !log.netChangedSince(line, RunningState.netOf(line.group(1))))
                .forEach(line -> notRouting.putIfAbsent(line.group(1), line));
        log.recent(CAME_UP)
                .forEach(up -> notRouting.computeIfPresent(
                        up.group(1), (gateway, line) -> line.index() < up.index() ? null : line));
        List<RunningState.Route> dead = new ArrayList<>();
        List<RunningState.Route> off = new ArrayList<>();
        List<RunningState.Route> other = new ArrayList<>();
        for (RunningState.Route route : state.routes()) {
            if (route.down()) {
                // LNet may also mark a gateway down that answers with routing off.
                (notRouting.containsKey(route.gateway()) ? off : gatewaysDown.contains(route.gateway()) ? dead : other)
                        .add(route);
            }
        }
        List<Finding> found = new ArrayList<>();
        if (!dead.isEmpty()) {
            found.add(finding(
                    KernelStateCause.GATEWAY_DOWN,
                    dead,
                    "the gateway does not answer LNet's pings, or says that its interfaces are down",
                    "check that the gateway is up and has LNet on that NID: lnetctl ping "
                            + dead.get(0).gateway() + "; LNet takes the route up again at its next check"));
        }
        if (!off.isEmpty()) {
            String gateway = off.get(0).gateway();
            found.add(finding(
                    KernelStateCause.ROUTE_DOWN,
                    off,
                    Objects.requireNonNull(notRouting.get(gateway)).quoted(),
                    "on " + gateway + ": lnetctl set routing 1, and 'enable: 1' under 'routing' in its lnet.conf."
                            + " From 2.17 it begins to forward about two minutes later"));
        }
        if (!other.isEmpty()) {
            RunningState.Route first = other.get(0);
            found.add(finding(
                    KernelStateCause.ROUTE_DOWN,
                    other,
                    "the gateway is up, but has not told this node that it forwards to that net",
                    "on " + first.gateway() + ", 'lnetctl net show' must have an interface on " + first.net()
                            + " that is up, and 'lnetctl routing show' must say 'enable: 1'"));
        }
        return found;
    }

    private Finding finding(KernelStateCause cause, List<RunningState.Route> routes, String evidence, String fix) {
        Set<String> reached = state.routes().stream()
                .filter(route -> !route.down())
                .map(RunningState.Route::net)
                .collect(Collectors.toSet());
        List<String> lost = routes.stream()
                .map(RunningState.Route::net)
                .filter(net -> !reached.contains(net))
                .toList();
        String named = RunningState.some(routes.stream()
                .map(route -> route.net() + " through " + route.gateway())
                .toList());
        return cause.broken(
                        routes.size() == 1
                                ? "the kernel's route to " + named + " is down"
                                : "the kernel's routes to " + named + " are down",
                        evidence
                                + (lost.isEmpty()
                                        ? "; other routes still lead there"
                                        : "; no other route leads to " + RunningState.some(lost)),
                        fix)
                .as(lost.isEmpty() ? Severity.WARNING : Severity.ERROR);
    }
}

package io.jlnet.internal.node;

import io.jlnet.internal.cause.Detour;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.SharedSubnet;
import io.jlnet.internal.host.SourceRouter;
import io.jlnet.internal.node.admin.RailRouting;
import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that each tcp interface's packets leave by that interface. One whose packets leave by another interface of its
 * net is not a separate rail, and is kept down. Off the loop.
 */
final class RailWatch implements RailRouting {
    private static final Logger LOG = LoggerFactory.getLogger(RailWatch.class);
    private static final long PERIOD = TimeUnit.SECONDS.toNanos(30);
    private static final long PERIOD_WHILE_DOWN = TimeUnit.SECONDS.toNanos(5);
    private static final int FIRST_SUGGESTED_TABLE = 1000;

    private final Host host;
    private final List<OpenInterface> interfaces;
    private final Set<Nid> skipped = new HashSet<>();
    private boolean skipsAll;
    private boolean hasRouted;
    private @Nullable SourceRouter router;
    private volatile Map<Nid, Detour> detours = Map.of();
    private List<OpenInterface> readyAtLastCheck = List.of();
    private Set<String> lastWarnings = Set.of();
    private long nextCheck = System.nanoTime();

    /** Takes a live view, which must be safe to iterate while it changes. */
    RailWatch(Host host, List<OpenInterface> interfaces) {
        this.host = host;
        this.interfaces = interfaces;
    }

    @Override
    public synchronized void routeWith(SourceRouter given) {
        router = given;
    }

    @Override
    public synchronized void skipRouteSetup(Nid nid, boolean skip) {
        if (skip) {
            skipped.add(nid);
        } else {
            skipped.remove(nid);
        }
    }

    @Override
    public synchronized void skipAllRouteSetup() {
        skipsAll = true;
    }

    @Override
    public synchronized boolean skipsAllRouteSetup() {
        return skipsAll;
    }

    @Override
    public synchronized boolean skipsRouteSetup(Nid nid) {
        return skipsAll || skipped.contains(nid.withoutPort());
    }

    @Override
    public @Nullable Detour detourOf(Nid nid) {
        return detours.get(nid.withoutPort());
    }

    /** After NIDs were added, or removed and their claims released. */
    synchronized void onChanged(List<Nid> nids) {
        List<Nid> changed = nids.stream().filter(RailWatch::isRail).toList();
        if (router != null && changed.stream().anyMatch(nid -> hasRouted || !skipsRouteSetup(nid))) {
            try {
                router.removeUnused(rails().stream()
                        .map(rail -> rail.chosen.nid().inetAddress())
                        .toList());
            } catch (IOException e) {
                LOG.warn("Cannot remove unused routing rules: {}", e.getMessage());
            }
        }
        if (!changed.isEmpty()) {
            // The others wait for the next inspection, or adding many would take quadratic time.
            Set<String> earlier = lastWarnings;
            check(changed::contains);
            lastWarnings.addAll(earlier);
        }
    }

    /** Linux drops the routes of an interface that is set down, so a change of state calls for a check at once. */
    synchronized void inspect() {
        if (System.nanoTime() - nextCheck >= 0 || !ready().equals(readyAtLastCheck)) {
            readyAtLastCheck = ready();
            check(nid -> true);
        }
    }

    private static boolean isRail(Nid nid) {
        return nid.net().type() == Net.TCP.type() && !nid.inetAddress().isLoopbackAddress();
    }

    private List<OpenInterface> rails() {
        return interfaces.stream().filter(each -> isRail(each.chosen.nid())).toList();
    }

    private List<OpenInterface> ready() {
        return rails().stream().filter(OpenInterface::isReadyOnHost).toList();
    }

    private void check(Predicate<Nid> due) {
        List<OpenInterface> rails = rails();
        Map<Nid, Detour> found = new HashMap<>();
        Set<String> warnings = new HashSet<>();
        for (OpenInterface rail : rails) {
            Detour detour =
                    due.test(rail.chosen.nid()) ? routeAndCheck(rail, warnings) : detours.get(rail.chosen.nid());
            if (detour != null) {
                found.put(rail.chosen.nid(), detour);
            }
        }
        detours = found;
        boolean anyDown = false;
        for (OpenInterface rail : rails) {
            Detour detour = found.get(rail.chosen.nid());
            if (detour != null && rails.stream().anyMatch(other -> carries(other, rail, detour))) {
                rail.setRailFault(Fault.of(detour.toFinding()));
                anyDown = true;
            } else {
                rail.setRailFault(null);
                if (detour != null) {
                    warnings.add(detour.toFinding().toLine());
                }
            }
        }
        warnings.stream().filter(each -> !lastWarnings.contains(each)).forEach(each -> LOG.warn("{}", each));
        lastWarnings = warnings;
        nextCheck = System.nanoTime() + (anyDown ? PERIOD_WHILE_DOWN : PERIOD);
    }

    /** Only a rail of the same net can take over the traffic. */
    private boolean carries(OpenInterface other, OpenInterface rail, Detour detour) {
        return other.chosen.link().equals(detour.outgoingLink())
                && other.chosen.nid().net().equals(rail.chosen.nid().net())
                && other.chosen.nid().isLarge() == rail.chosen.nid().isLarge()
                && !detours.containsKey(other.chosen.nid());
    }

    /**
     * Sets up source routing for a rail if that is allowed. Returns null unless its packets still leave by another
     * interface.
     */
    private @Nullable Detour routeAndCheck(OpenInterface rail, Set<String> warnings) {
        Nid nid = rail.chosen.nid();
        try {
            SharedSubnet shared = host.sharedSubnet(rail.chosen);
            if (shared == null) {
                return null;
            }
            if (router != null && !skipsRouteSetup(nid)) {
                hasRouted = true;
                try {
                    router.route(shared);
                } catch (IOException e) {
                    warnings.add("Cannot set up source routing for " + nid + ": " + e.getMessage());
                }
            }
            String outgoing = shared.outgoingLink();
            return shared.others().contains(outgoing)
                    ? new Detour(
                            AddressText.of(shared.address()),
                            shared.link(),
                            outgoing,
                            shared.subnet().toString(),
                            Integer.toString(FIRST_SUGGESTED_TABLE + shared.linkIndex()))
                    : null;
        } catch (IOException e) {
            warnings.add("Cannot tell by which interface " + nid + " sends: " + e.getMessage());
            return detours.get(nid);
        }
    }
}

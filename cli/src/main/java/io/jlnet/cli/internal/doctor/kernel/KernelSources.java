package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.cli.internal.node.OneCallNode;
import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.PathResult;
import io.jlnet.internal.ops.doctor.PeerSources;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the kernel's own paths to a peer: from its interfaces, to its ports and over its routes. On an address that the
 * kernel holds, the node is only a client, whose handshake a kernel turns down before it looks at a NID or logs a line.
 */
public final class KernelSources implements PeerSources {
    private static final int MAX_GATEWAYS = 8;

    private final KernelNets kernel;
    private final OneCallNode node;
    private final Nid peer;
    private final @Nullable Nid chosen;
    private final SpareAddresses spares;
    private final boolean privileged = new LinuxHost().lowestPort() < 1024;
    private final Set<Route> added = new LinkedHashSet<>();

    /** The sources that cannot be brought up while another on their net can. */
    private final Map<Nid, Finding> unusable = new LinkedHashMap<>();

    private boolean stopsAtGateways;

    private KernelSources(KernelNets kernel, OneCallNode node, Nid peer, @Nullable Nid chosen) throws LnetException {
        this.kernel = kernel;
        this.node = node;
        this.peer = peer;
        this.chosen = chosen;
        Set<Net> nets = new LinkedHashSet<>(List.of(Net.TCP));
        Stream.concat(
                        Stream.concat(Stream.of(peer), Stream.ofNullable(chosen)),
                        Objects.requireNonNullElse(kernel.nids(), List.<Nid>of()).stream())
                .map(Nid::net)
                .filter(KernelSources::hasDriver)
                .forEach(nets::add);
        spares = new SpareAddresses(nets, kernel.acceptPort());
    }

    /** Runs {@code doctor peer}. Returns null if the kernel has no LNet here, or cannot name such a peer. */
    public static @Nullable Reply check(Request options, Request check, Nid peer, @Nullable Nid chosen)
            throws LnetException {
        boolean jlnetOnly =
                !peer.isPlain() || (hasDriver(peer.net()) && peer.inetAddress().isLoopbackAddress());
        KernelNets kernel = jlnetOnly ? null : KernelNets.ofHost();
        if (kernel == null) {
            return null;
        }
        int acceptPort = options.number("accept-port", kernel.acceptPort());
        int servicePort = options.number("service-port", kernel.servicePort());
        try (OneCallNode node = new OneCallNode(acceptPort, servicePort, peer, chosen)) {
            KernelSources sources = new KernelSources(kernel, node, peer, chosen);
            // A container sees its host's modules, but has none of its NIDs.
            return kernel.nids() == null && !sources.spares.kernelHoldsAny() ? null : node.checkPeer(check, sources);
        }
    }

    private static boolean hasDriver(Net net) {
        return net.type() == Net.TCP.type() || net.type() == Net.O2IB.type();
    }

    private List<Route> routesTo(Net net) {
        return kernel.routesTo(net).stream()
                .filter(route -> chosen == null
                        ? hasDriver(route.gateway().net())
                        : chosen.net().equals(route.gateway().net()))
                .limit(MAX_GATEWAYS)
                .toList();
    }

    /** Returns a source for each of the kernel's interfaces on a NID's net. */
    private List<Nid> sourcesFor(Nid remote) throws LnetException {
        if (chosen != null) {
            return List.of(chosen);
        }
        List<Nid> own = kernel.nidsOn(remote.net()).stream()
                .filter(nid -> hasDriver(nid.net()) && nid.isLarge() == remote.isLarge())
                .toList();
        if (own.isEmpty() && (kernel.nids() == null || remote.equals(peer))) {
            own = List.of(node.routeTo(remote));
        }
        return own.stream().map(spares::insteadOf).toList();
    }

    private List<Nid> freeSourcesFor(Nid gateway) throws LnetException {
        return sourcesFor(gateway).stream()
                .filter(nid -> !spares.isHeldByKernel(nid) && mayDial(nid))
                .toList();
    }

    @Override
    public List<Nid> targetsFor(Nid named) throws LnetException {
        List<Nid> gateways = routesTo(named.net()).stream().map(Route::gateway).toList();
        for (Nid gateway : gateways) {
            if (!freeSourcesFor(gateway).isEmpty()) {
                return List.of(named);
            }
        }
        stopsAtGateways = !gateways.isEmpty();
        return stopsAtGateways ? gateways : List.of(named);
    }

    @Override
    public void prepareFor(Nid remote) throws LnetException {
        Finding noRoute = remote.equals(peer) ? noRoute() : null;
        if (noRoute != null) {
            throw noRoute.toException();
        }
        List<Route> routes = routesTo(remote.net());
        if (routes.isEmpty()) {
            List<Nid> sources = sourcesFor(remote);
            if (!sources.isEmpty()) {
                node.rejectStray(remote);
            }
            addAll(sources);
        }
        for (Route route : routes) {
            // A gateway knows only plain NIDs, so the kernel's address is of no use.
            List<Nid> free = freeSourcesFor(route.gateway());
            if (!free.isEmpty() && !added.contains(route)) {
                addAll(free);
                node.addRoute(route);
                added.add(route);
            }
        }
    }

    private void addAll(List<Nid> sources) throws LnetException {
        LnetException failure = null;
        boolean any = false;
        for (Nid source : sources) {
            try {
                node.add(source);
                any = true;
            } catch (LnetException e) {
                unusable.put(source, Finding.of(e).withContext(source.toString()));
                failure = e;
            }
        }
        if (failure != null && !any) {
            sources.forEach(unusable::remove);
            throw failure;
        }
    }

    /** A kernel logs every tcp connection that it refuses for its high source port. */
    @Override
    public boolean mayDial(Nid local) {
        return privileged
                || chosen != null
                || kernel.acceptsHighPorts()
                || local.net().isRdma();
    }

    @Override
    public List<Finding> review(List<PathResult> paths) {
        if (noRoute() != null) {
            return List.of();
        }
        Set<Finding> found = new LinkedHashSet<>();
        unusable.values().forEach(finding -> found.add(KernelPeerFixes.restate(finding)));
        for (PathResult path : paths) {
            Nid source = path.source().withoutPort();
            boolean held = path.local != null && spares.isHeldByKernel(source);
            if (path.local != null && !mayDial(source)) {
                path.setRemark("without root, a kernel would refuse the connection and log that");
                found.add(partly(
                        "no connection was tried",
                        "this process may not dial from a port below 1024",
                        "repeat this as root"));
            } else if (held
                    && (path.leaveUnknown(PeerCause.ONE_NODE_PER_ADDRESS) || (stopsAtGateways && path.pings()))) {
                path.setRemark("LNet answers there; the rest would need the kernel's own NID");
                found.add(partly(
                        stopsAtGateways
                                ? "the path was checked only as far as the gateways"
                                : "the handshake and the layers above it were not checked",
                        "kernel LNet holds " + source + ", and a second holder would break its connections",
                        "'lnetctl ping " + (stopsAtGateways ? peer : path.remote)
                                + "' tries them through the kernel; for the whole check, give the"
                                + " interface a spare address: " + spares.commandToAddOne(source)));
            }
            path.restateFindings(KernelPeerFixes::restate);
        }
        Stream.ofNullable(kernelsReach()).forEach(found::add);
        return List.copyOf(found);
    }

    /** Returns the error that makes dialling pointless, since the kernel itself would not dial. */
    private @Nullable Finding noRoute() {
        Finding reach = kernelsReach();
        return reach != null && reach.severity() == Finding.Severity.ERROR ? reach : null;
    }

    /** Says so if what was checked is not, or may not be, a path of the kernel's. */
    private @Nullable Finding kernelsReach() {
        List<Nid> nids = kernel.nids();
        if (nids == null) {
            return partly(
                    "the peer was taken to be on one of the kernel's own nets",
                    "the kernel's NIDs and routes in /sys/kernel/debug/lnet cannot be read",
                    "repeat this as root, with debugfs mounted: mount -t debugfs none /sys/kernel/debug");
        }
        if (!kernel.nidsOn(peer.net()).isEmpty() || !kernel.routesTo(peer.net()).isEmpty()) {
            return null;
        }
        // Before any net is added, or from a source of the user's, it is the fabric that is asked about.
        boolean fabric = nids.isEmpty() || chosen != null;
        return PeerCause.NO_ROUTE
                .broken(
                        "kernel LNet has no interface on " + peer.net() + " and no route to it",
                        "it has "
                                + (nids.isEmpty()
                                        ? "no NID"
                                        : EvidenceText.list(
                                                nids.stream().map(Nid::toString).toList()))
                                + (fabric ? ", so the paths above are not the kernel's" : ""),
                        "check the net number; or 'lnetctl net add --net " + peer.net()
                                + " --if NAME', or 'lnetctl route add --net " + peer.net() + " --gateway NID'")
                .as(fabric ? Finding.Severity.WARNING : Finding.Severity.ERROR);
    }

    private static Finding partly(String descr, String evidence, String fix) {
        return PeerCause.PARTLY_CHECKED.broken(descr, evidence, fix).as(Finding.Severity.NOTE);
    }
}

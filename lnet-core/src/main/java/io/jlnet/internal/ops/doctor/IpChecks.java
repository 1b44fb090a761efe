package io.jlnet.internal.ops.doctor;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.host.ArpEntry;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;

/** Checks of the IP path under a pair of NIDs, which send nothing to the peer's LNet. */
final class IpChecks {
    /** No check of the MTU starts after this time. */
    static final Duration BUDGET = Duration.ofSeconds(15);

    /** The longest that one check takes. */
    static final Duration LONGEST = Duration.ofSeconds(8);

    private static final int ROCE_HEADERS = 60;
    private static final int MAX_ROCE_PAYLOAD = 4096;

    private IpChecks() {}

    /** Checks the route and the address of a path that may not be dialled. */
    static void upToAddress(PathResult path) {
        String address = path.remote.inetAddress().getHostAddress();
        boolean answered;
        try {
            answered = probeOf(path).isAnswered(DatagramProbe.SMALL, 3);
        } catch (IOException e) {
            path.onPingFailed(PeerFindings.noIpRoute(address, "sending there gave '" + e.getMessage() + "'")
                    .toException());
            return;
        }
        List<ArpEntry> entries = ArpEntry.allFor(address);
        if (answered || entries.stream().anyMatch(ArpEntry::resolved)) {
            path.stopAt(Layer.CONNECT, PathResult.State.SKIPPED);
        } else if (entries.isEmpty()) {
            path.stopAt(Layer.ADDRESS, PathResult.State.UNKNOWN);
        } else {
            path.onPingFailed(PeerFindings.unresolved(
                            address, "ARP requests on " + entries.get(0).device() + " get no answer")
                    .toException());
        }
    }

    /** Looks for lost large packets on the paths that have not failed, and on which no transfer was tried. */
    static void mtu(List<PathResult> paths) {
        long start = System.nanoTime();
        for (PathResult path : paths) {
            if (path.lacksBulk()
                    && path.source().net().equals(path.remote.net())
                    && !path.remote.isClient()
                    && System.nanoTime() - start < BUDGET.toNanos()) {
                try {
                    mtu(path);
                } catch (IOException cannotTell) {
                    // The summary says that bulk was not tried.
                }
            }
        }
    }

    private static void mtu(PathResult path) throws IOException {
        NetworkInterface device =
                NetworkInterface.getByInetAddress(path.source().inetAddress());
        int size = device == null || device.isLoopback() ? 0 : fullPacket(path, device.getMTU());
        DatagramProbe probe = probeOf(path);
        if (size <= DatagramProbe.SMALL
                || probe.isAnswered(size, 2)
                || !probe.isAnswered(DatagramProbe.SMALL, 1)
                || probe.isAnswered(size, 2)) {
            return;
        }
        String name = requireNonNull(path.local).settings().interfaceName();
        // Only a warning: TCP agrees on the smaller MTU of the two hosts, though not on a switch's.
        path.addFinding(PeerCause.MTU_MISMATCH
                .broken(
                        "large packets are lost on the way, so bulk may hang while small messages pass",
                        "its host answers a UDP packet of " + DatagramProbe.SMALL + " bytes, but none of four of "
                                + size + " bytes, which the MTU of " + name + " allows",
                        mtuFix(path.remote))
                .as(Finding.Severity.WARNING));
    }

    /** Returns the size of the packets that bulk takes, or 0 if they are not IP packets. */
    private static int fullPacket(PathResult path, int mtu) throws LnetException {
        if (!path.source().net().isRdma()) {
            return mtu;
        }
        String name = requireNonNull(path.local).settings().interfaceName();
        RdmaPort port = new Nic(new HostSurvey().take(), name).port();
        return port != null && port.isRoce()
                ? Math.min(MAX_ROCE_PAYLOAD, Integer.highestOneBit(mtu - ROCE_HEADERS)) + ROCE_HEADERS
                : 0;
    }

    static String mtuFix(Nid remote) {
        return "give both hosts' interfaces and every switch port between them the same MTU; 'ping -M do -s SIZE "
                + remote.inetAddress().getHostAddress() + "' shows what passes";
    }

    private static DatagramProbe probeOf(PathResult path) {
        return new DatagramProbe(path.source().inetAddress(), path.remote.inetAddress());
    }
}

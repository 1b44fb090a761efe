package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.host.ArpEntry;
import io.jlnet.internal.host.IpRoutes;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refines a connection error with the route and ARP tables, which a driver may not read. */
public final class CauseRefiner {
    /** A shorter time-out says nothing about the cause. */
    private static final Duration MIN_TIMEOUT = Duration.ofSeconds(1);

    private CauseRefiner() {}

    /** Returns the failure of an operation that has just ended, with a more specific cause if one is found. */
    public static LnetException of(ManagedNode node, LnetException failure, Duration timeout) {
        Nid peer = failure.peer();
        // For a peer on another net, the failed connection was to its gateway.
        if (peer == null || node.nids().stream().noneMatch(own -> own.net().equals(peer.net()))) {
            return failure;
        }
        Finding down = whyAllAreDown(node, peer.net());
        if (down != null) {
            return down.toException();
        }
        Finding refined = refine(node, peer, failure, timeout);
        return refined == null
                ? failure
                : new LnetException(
                        failure.reason(),
                        failure.stage(),
                        peer,
                        String.valueOf(failure.getMessage()),
                        refined.diagnosis());
    }

    /** Returns why this node's interfaces on a net are down, or null if one is up. */
    private static @Nullable Finding whyAllAreDown(ManagedNode node, Net net) {
        Finding down = null;
        for (Nid own : node.nids()) {
            if (own.net().equals(net)) {
                down = node.downReason(own);
                if (down == null) {
                    return null;
                }
            }
        }
        return down;
    }

    private static @Nullable Finding refine(ManagedNode node, Nid peer, LnetException failure, Duration timeout) {
        boolean unreachable = PeerCause.PEER_UNREACHABLE.matches(failure.diagnosis());
        boolean filtered = PeerCause.FILTERED.matches(failure.diagnosis());
        boolean timedOut = failure.reason() == Reason.TIMED_OUT;
        if ((unreachable || PeerCause.ADDRESS_UNRESOLVED.matches(failure.diagnosis()))
                && node.nids().stream()
                        .filter(own -> own.net().equals(peer.net()))
                        .allMatch(own -> IpRoutes.isMissing(own.inetAddress(), peer.inetAddress()))) {
            return PeerFindings.noIpRoute(
                    peer.inetAddress().getHostAddress(),
                    "this host has none; without one, RDMA looks for the address on its own link, in vain");
        }
        if (peer.net().isRdma() && PeerCause.ADDRESS_UNRESOLVED.matches(failure.diagnosis())) {
            return WrongInterfaceCheck.find(node, peer);
        }
        boolean tooShort = timedOut && timeout.compareTo(MIN_TIMEOUT) < 0;
        if (!(unreachable || filtered) || tooShort) {
            return null;
        }
        Finding found = fromArpTable(peer, node.driverSettings().portOf(peer), timedOut || filtered);
        boolean absent = found != null && PeerCause.ADDRESS_UNRESOLVED.matches(found.diagnosis());
        Finding misplaced = absent ? null : WrongInterfaceCheck.find(node, peer);
        return misplaced != null ? misplaced : found;
    }

    private static @Nullable Finding fromArpTable(Nid peer, int port, boolean silent) {
        String address = peer.inetAddress().getHostAddress();
        List<ArpEntry> entries = ArpEntry.allFor(address);
        if (entries.isEmpty()) {
            return null;
        }
        if (entries.stream().noneMatch(ArpEntry::resolved)) {
            return PeerFindings.unresolved(
                    address, "ARP requests on " + entries.get(0).device() + " get no answer");
        }
        if (!entries.stream().allMatch(ArpEntry::resolved) || peer.net().type() != Net.TCP.type()) {
            return null;
        }
        String seen = "ARP has " + address + " at " + entries.get(0).hardwareAddress() + " on "
                + entries.get(0).device()
                + (silent
                        ? ", yet the connection is neither taken nor refused; a host that has only just gone down"
                                + " looks the same"
                        : ", yet the connection is answered with 'unreachable', as by a firewall that rejects it");
        return PeerFindings.filtered(address, port, seen);
    }
}

package io.jlnet.socket.internal.handshake;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.net.NoRouteToHostException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** The faults of a dial that fails or hangs. They claim only what was observed. */
record DialFaults(Nid self, Nid peer, Endpoint target) {
    /** Linux gives up on an address after three ARP requests, a second apart. A firewall's rejection comes sooner. */
    private static final long ARP_EARLIEST = TimeUnit.MILLISECONDS.toNanos(2500);

    static final long ARP_LATEST = TimeUnit.SECONDS.toNanos(4);

    private static final String KERNEL_AND_IPV6 = "over IPv6 a kernel demands a source port below 1024";
    private static final String GET_LOW_PORTS = "run as root or with CAP_NET_BIND_SERVICE";

    Fault connectFailed(LnetException failure, long afterNanos) {
        return failure.getCause() instanceof NoRouteToHostException && afterNanos >= ARP_EARLIEST
                ? Fault.of(PeerFindings.unresolved(
                        address(),
                        "Linux reported the host unreachable after " + Timeouts.describe(afterNanos)
                                + ", as it does when ARP gets no answer, here or at the last router"))
                : Fault.of(failure);
    }

    Fault silent(Endpoint from, long forNanos) {
        String seen = "there is a route, and for " + Timeouts.describe(forNanos) + " nothing has come back";
        if (forNanos >= ARP_LATEST) {
            return Fault.of(PeerFindings.filtered(
                    target.dialledFrom(from),
                    target.port(),
                    seen + ", not even a failure of ARP; a host that is down looks the same if it is behind a router,"
                            + " or has only just gone"));
        }
        return Fault.of(PeerCause.PEER_UNREACHABLE.broken(
                "nothing answers at " + target.dialledFrom(from),
                seen + "; that is too short to tell an absent host from a firewall",
                "check that the peer's host is up and TCP port " + target.port()
                        + " is open; a time-out of 5 s or more tells which is at fault"));
    }

    Fault helloUnanswered() {
        return Fault.of(PeerCause.HELLO_UNANSWERED.broken(
                target + " took the connection but has not answered our hello",
                "route, address and port are in order; its kernel takes connections even for a process that is stopped",
                "see on the peer what holds port " + target.port() + " ('ss -ltnp'), and whether it still runs"));
    }

    Fault notLnet() {
        return Fault.of(PeerCause.NOT_LNET.broken(
                target + " answered with something that is not LNet",
                "the first bytes of its answer are none of LNet's magic numbers",
                "see on the peer what holds port " + target.port() + " ('ss -ltnp'), and give both sides the same"
                        + " accept port (NodeBuilder.acceptPort, --accept-port)"));
    }

    Fault answeredAs(Nid other) {
        String descr = target + " answered with the NID " + other + " in place of " + peer;
        return Fault.of(
                Arrays.equals(other.address(), peer.address())
                        ? PeerCause.WRONG_NET_NUMBER.broken(
                                descr,
                                "we dialled on net " + peer.net() + ", and it is on " + other.net(),
                                "check the net number: put both on the same net, and dial " + other)
                        : PeerCause.WRONG_NID.broken(
                                descr,
                                "the connection to " + address() + " ended at a node with another address, as behind"
                                        + " NAT or a forwarded port",
                                "if it is jlnet, name it with its port, as " + peer.withPort(target.port())
                                        + "; a kernel cannot cross address translation, so make " + other
                                        + " reachable as it is and dial that, or put an LNet router between"));
    }

    Fault kernelOverIpv6() {
        return Fault.of(PeerCause.HIGH_PORT_REFUSED.broken(
                target + " is kernel LNet, and " + KERNEL_AND_IPV6,
                "it turned down the hello that jlnet sends over IPv6 from a high port",
                GET_LOW_PORTS));
    }

    /** A listener that closes gives no reason. On a low port, the source port is the first thing that it checks. */
    Fault closed(Endpoint from) {
        String descr = target + " closed the connection during the hello";
        String possibleCauses =
                "is a kernel that does not have " + peer + " (another net number, or NAT), or does not allow " + self
                        + ", or is jlnet at its max_connections or max_peers";
        if (!from.isLow() && target.isLow()) {
            return Fault.of(PeerCause.HIGH_PORT_REFUSED.broken(
                    descr + ": by default it demands a source port below 1024",
                    "we dialled from port " + from.port() + "; it gave no reason, so if it does take high ports, it "
                            + possibleCauses,
                    GET_LOW_PORTS
                            + ", or have the peer take any port (accept=all, NodeBuilder.acceptHighPorts, --accept all)"
                            + (peer.isLarge() ? "; but " + KERNEL_AND_IPV6 : "")));
        }
        return Fault.of(PeerCause.PEER_REFUSED.broken(
                descr,
                "it gave no reason; route, address and port are in order. Either it " + possibleCauses
                        + (from.isLow()
                                ? ", or NAT has changed our source port " + from.port() + " to a high one"
                                : ", or has accept=secure and refuses our high source port " + from.port()),
                "compare " + peer + " with the peer's 'list_nids'; the peer's log has its reason"));
    }

    private String address() {
        return target.addressText();
    }
}

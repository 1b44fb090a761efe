package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.verbs.VerbsException;

/** The faults of a dial that fails or hangs without a rejection by LNet. They claim only what was observed. */
record DialFaults(Nid peer, int port) {
    Fault resolving() {
        return Fault.of(PeerCause.PEER_UNREACHABLE.broken(
                "no host has answered for the address " + address(),
                "the address is still being resolved",
                "check the address, and that the peer's host is up; a time-out of 5 s or more gives the exact cause"));
    }

    Fault addressError(int status) {
        String seen = "rdma_resolve_addr gave status " + status;
        return Fault.of(
                status == -VerbsException.ENETUNREACH
                        ? PeerFindings.noIpRoute(address(), seen)
                        : PeerFindings.unresolved(
                                address(),
                                seen
                                        + ": nobody has the address on this RDMA interface's link, or it is elsewhere and no IP route leads there"));
    }

    Fault noPath(String seen) {
        return Fault.of(PeerCause.NO_FABRIC_PATH.broken(
                "the fabric has no path to " + address(),
                "the address resolves, but rdma_resolve_route " + seen,
                "on InfiniBand, check that a subnet manager runs and that both ports are in one partition"));
    }

    Fault unanswered(String more) {
        return Fault.of(PeerCause.RDMA_UNANSWERED.broken(
                address() + " has not answered the RDMA connection request" + more,
                "the address resolves, and a host with RDMA would refuse the request if nothing listened. Either it"
                        + " has no RDMA on that address, or RDMA is filtered, or the peer is stopped or has just gone",
                "check that the peer runs, and that 'rdma link' there shows an active device for that address; on RoCE,"
                        + " open UDP port 4791 and use one RoCE version on both"));
    }

    /** On the dialling side, CONNECT_ERROR comes after the peer's answer. */
    Fault notReady(int status) {
        return new Fault(
                Reason.DEVICE_ERROR,
                address() + " accepted the connection, but this host's device could not make the queue pair ready"
                        + " (status " + status + ")");
    }

    Fault notListening() {
        return Fault.of(PeerFindings.notListening(
                "RDMA port " + port + " at " + address(),
                "its connection manager knows no such service, so the host is up and RDMA reaches it",
                "service port (NodeBuilder.servicePort, --service-port)"));
    }

    private String address() {
        return peer.inetAddress().getHostAddress();
    }
}

package io.jlnet.internal.cause;

/** Findings about the path to a peer that both drivers, or a driver and a command, report. */
public final class PeerFindings {
    private PeerFindings() {}

    public static Finding noIpRoute(String address, String evidence) {
        return PeerCause.NO_IP_ROUTE.broken(
                "no IP route leads to " + address,
                evidence,
                "check the address; 'ip route get " + address + "' shows what this host does with it");
    }

    public static Finding unresolved(String address, String evidence) {
        return PeerCause.ADDRESS_UNRESOLVED.broken(
                "no host answers for the address " + address,
                evidence,
                "check the address, that the peer's host and interface are up, and that both are on the same"
                        + " switch, VLAN or partition");
    }

    public static Finding filtered(String target, int port, String evidence) {
        return PeerCause.FILTERED.broken(
                "nothing answers at " + target,
                evidence,
                "open TCP port " + port + " in the firewalls of both hosts and between them; a stateless filter"
                        + " must also pass the replies to the source port, which with privilege is 1023 and one lower"
                        + " for each further connection to the peer");
    }

    public static Finding notListening(String where, String evidence, String portOption) {
        return PeerCause.NOT_LISTENING.broken(
                "nothing listens on " + where,
                evidence,
                "bring the net up on the peer, as root so that it can listen, and give both sides the same "
                        + portOption);
    }
}

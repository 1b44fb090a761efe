package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.Layout;
import io.jlnet.o2ib.internal.wire.Rejection;

/**
 * Turns a peer's rejection of a connection request into a fault that has both sides' values.
 *
 * @param fromLowPort whether the request came from a port below 1024
 */
record RejectFaults(Nid self, Nid peer, ConnectionParams offered, boolean fromLowPort) {
    private static final String SEE_PEER_LOG = "the peer's log says more: a kernel's always, jlnet's at level info";

    Fault of(Rejection rejection) {
        if (rejection.version() != Layout.VERSION || rejection.why() == Rejection.CONN_UNCOMPAT) {
            return fault(
                    PeerCause.REJECTED_VERSION,
                    "it speaks protocol version 0x" + Integer.toHexString(rejection.version())
                            + ", and jlnet only 0x12",
                    "it gave reason " + rejection.why(),
                    "use a tcp net to this peer, or upgrade it");
        }
        ConnectionParams theirs = rejection.params();
        String both = "we offered " + offered + (rejection.incarnation() == 0 ? "" : "; it has " + theirs);
        return switch (rejection.why()) {
            case Rejection.CONN_RACE ->
                fault(
                        PeerCause.REJECTED_RACE,
                        "it is dialling this node itself (CONN_RACE)",
                        "its own request has not led to a connection; " + both,
                        "check that the peer can dial " + self + ", and that this node listens");
            case Rejection.NO_RESOURCES ->
                fault(
                        PeerCause.REJECTED_NO_RESOURCES,
                        "it is out of memory or queue pairs, or at a limit (NO_RESOURCES)",
                        both,
                        "raise the peer's locked-memory limit, or lower the peer credits and connections per peer"
                                + " (NetConfig.withPeerCredits and withConnsPerPeer, --peer-credits and --conns-per-peer)");
            case Rejection.FATAL ->
                rejection.incarnation() == 0
                        ? unrecognised()
                        : fault(
                                PeerCause.REJECTED_FATAL,
                                "it has " + peer + ", but refuses " + self + " (FATAL)",
                                both,
                                "check the peer's allow-list (NodeBuilder.allow, --allow); " + SEE_PEER_LOG);
            case Rejection.CONN_STALE ->
                fault(
                        PeerCause.REJECTED_STALE,
                        "one side has restarted (CONN_STALE)",
                        "its incarnation is now " + rejection.incarnation() + "; " + both,
                        "if this lasts, look for a second host that has " + self + " or " + peer);
            case Rejection.RDMA_FRAGS ->
                fault(
                        PeerCause.REJECTED_FRAGMENTS,
                        "we offered " + offered.fragments() + " fragments and it wants " + theirs.fragments()
                                + " (RDMA_FRAGS)",
                        both,
                        "jlnet follows any number from 1 to " + Layout.MAX_FRAGMENTS
                                + "; check the peer's map_on_demand");
            case Rejection.MSG_QUEUE_SIZE ->
                fault(
                        PeerCause.REJECTED_QUEUE_DEPTH,
                        "we offered queue depth " + offered.depth() + " and it wants " + theirs.depth()
                                + " (MSG_QUEUE_SIZE)",
                        both,
                        "set the peer credits here (NetConfig.withPeerCredits, --peer-credits) to the peer's peer_credits");
            case Rejection.INVALID_SRV_ID ->
                fault(
                        PeerCause.REJECTED_SERVICE_ID,
                        "it does not serve that port (INVALID_SRV_ID)",
                        both,
                        "set the service port here (NodeBuilder.servicePort, --service-port) to the peer's service");
            case Rejection.EARLY ->
                fault(
                        PeerCause.REJECTED_EARLY,
                        "its interface is still starting (EARLY)",
                        both,
                        "try again in a moment");
            default -> fault(PeerCause.PEER_REFUSED, "unknown reason " + rejection.why(), both, SEE_PEER_LOG);
        };
    }

    /** A rejection without an incarnation comes from the peer's early checks, of which jlnet can fail only two. */
    private Fault unrecognised() {
        String seen = "LNet listens at that address, but rejected the request before it had found the NID in it";
        String fix = "compare " + peer + " with the peer's 'list_nids'";
        return fromLowPort
                ? fault(
                        PeerCause.WRONG_NET_NUMBER,
                        "it does not have " + peer + " (FATAL)",
                        seen + "; our source port was below 1024, so that is not why",
                        "check the net number: " + fix)
                : fault(
                        PeerCause.PEER_REFUSED,
                        "it does not have " + peer + ", or demands a source port below 1024 (FATAL)",
                        seen + "; ours was a high port, which a peer refuses if it has require_privileged_port=1",
                        fix + "; if they agree, run as root or with CAP_NET_BIND_SERVICE");
    }

    /** For a rejection without LNet's private data. */
    static Fault ofStatus(int status) {
        String seen = "the connection manager gave status " + status;
        return switch (status) {
            case CmEvent.REJECT_STALE_CONNECTION ->
                fault(
                        PeerCause.REJECTED_STALE,
                        "its connection manager remembers an old connection",
                        seen,
                        "try again");
            case CmEvent.REJECT_BY_CONSUMER ->
                fault(
                        PeerCause.PEER_REFUSED,
                        "it gave no LNet reason",
                        seen + ": a program listens there, but it is not LNet or it is closing",
                        "'rdma resource show cm_id' on the peer names the listener");
            default ->
                fault(
                        PeerCause.PEER_REFUSED,
                        "it gave no LNet reason",
                        seen + ", so the request has not reached LNet",
                        "give both hosts the same MTU and RoCE version; 'ibv_devinfo -v' shows them");
        };
    }

    private static Fault fault(PeerCause cause, String why, String evidence, String fix) {
        return Fault.of(cause.broken("the peer rejected the connection: " + why, evidence, fix));
    }
}

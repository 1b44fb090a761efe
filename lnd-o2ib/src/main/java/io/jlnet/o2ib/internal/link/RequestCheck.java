package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Guards;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.ConnectionParams;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.Layout;
import io.jlnet.o2ib.internal.wire.MessageReader;
import io.jlnet.o2ib.internal.wire.Rejection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides on the connection requests that name one interface. Each refusal is counted or logged here. */
record RequestCheck(LocalSide local, Handshakes handshakes) {
    static final int ADMITTED = 0;
    private static final Logger LOG = LoggerFactory.getLogger(RequestCheck.class);

    boolean admitsPort(int from, int port) {
        if (local.settings().requirePrivilegedPort() && port >= DriverSettings.FIRST_HIGH_PORT) {
            guards().deny("a connection from " + LocalSide.describe(from), "its port " + port + " is not below 1024");
            return false;
        }
        return true;
    }

    /** Returns {@link #ADMITTED}, or the reason for a {@link Rejection}. */
    int check(Nid peer, int from, MessageReader request) {
        ConnectionEnds ends = request.ends();
        if (ends.localStamp() != 0 && ends.localStamp() != local.stamp()) {
            guards().log.debug(LOG, "Rejected {}, which knows an earlier incarnation of {}", peer, local.nid());
            return Rejection.CONN_STALE;
        }
        String violation = violationIn(request);
        if (violation != null) {
            local.resources().protocolError(LocalSide.describe(from), "its connection request " + violation);
            return Rejection.FATAL;
        }
        // A kernel always dials from its NID's own address.
        if (!isAllowed(peer) || !isAllowed(LocalSide.nidAt(from, peer.net()).withPortOf(peer))) {
            guards().deny("a connection from " + LocalSide.describe(from) + " as " + peer, "not on the allow-list");
            return Rejection.FATAL;
        }
        ConnectionParams offer = request.params();
        if (offer.depth() > local.offer().depth() || offer.fragments() > Layout.MAX_FRAGMENTS) {
            guards().log.debug(LOG, "Asked {} to offer less than {}", peer, offer);
            return offer.depth() > local.offer().depth() ? Rejection.MSG_QUEUE_SIZE : Rejection.RDMA_FRAGS;
        }
        return hasRoomFor(peer, from) ? ADMITTED : Rejection.NO_RESOURCES;
    }

    private @Nullable String violationIn(MessageReader request) {
        if (request.type() != IbType.CONNREQ) {
            return "is a " + request.type();
        }
        if (!request.params().areUsable()) {
            return "offers " + request.params();
        }
        Nid peer = request.ends().peer();
        return peer.net().equals(local.nid().net()) ? null : "comes from " + peer + ", which is on another net";
    }

    private boolean isAllowed(Nid nid) {
        return nid.equals(local.nid()) || local.settings().allowed().test(nid);
    }

    private boolean hasRoomFor(Nid peer, int from) {
        if (guards().connectionRefusal(peer) != null || !local.resources().host.admits(peer)) {
            return false;
        }
        if (handshakes.makeRoomFor(from)) {
            return true;
        }
        guards().refuse(Limit.HANDSHAKES, "a connection request from " + peer);
        return false;
    }

    private Guards guards() {
        return local.resources().guards;
    }
}

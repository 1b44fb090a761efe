package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.frames.Staging;
import io.jlnet.socket.internal.handshake.DialSettings;
import io.jlnet.socket.internal.sockets.Sockets;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the peers and connections of one link share.
 *
 * @param connsAtStart the first value of {@link #connsPerPeer}
 * @param connsInBulk the same, for a peer with which much bulk has moved
 * @param dialOnly whether no peer can dial us
 * @param ioThreads how many I/O threads the link can count on
 */
record LinkContext(
        Scheduler scheduler,
        Sockets sockets,
        Staging staging,
        Guards guards,
        LinkHost host,
        DialSettings dial,
        DialSlots slots,
        Predicate<Nid> allowed,
        int connsAtStart,
        int connsInBulk,
        boolean dialOnly,
        int ioThreads) {
    /** Returns whether I/O threads move large payloads. */
    boolean lends() {
        return ioThreads > 0;
    }

    Nid nid() {
        return dial.self().nid();
    }

    /** Returns why a peer may never be dialled, or null if it may. */
    @Nullable
    Fault dialRefusal(Nid peer) {
        if (!allowed.test(peer)) {
            return Fault.notAllowed(peer);
        }
        if (peer.address().length != nid().address().length) {
            return new Fault(
                    Reason.NO_ROUTE,
                    nid() + " cannot dial " + peer + ", whose address is not " + (nid().isLarge() ? "IPv6" : "IPv4"));
        }
        return PortRequest.dialRefusal(peer);
    }

    /** Returns how many bulk connections of each direction we dial. */
    int connsPerPeer() {
        return connsPerPeer(false);
    }

    int connsPerPeer(boolean inBulk) {
        return host.connsPerPeer(inBulk ? connsInBulk : connsAtStart);
    }

    long timeoutNanos() {
        return dial.timeoutNanos().getAsLong();
    }
}

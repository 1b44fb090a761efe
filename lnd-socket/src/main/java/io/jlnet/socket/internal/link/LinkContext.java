package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.loop.Scheduler;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.frames.Staging;
import io.jlnet.socket.internal.handshake.DialSettings;
import io.jlnet.socket.internal.sockets.Sockets;
import java.util.function.Predicate;

/**
 * What the peers and connections of one link share.
 *
 * @param connsPerPeer how many bulk connections of each direction we dial
 * @param dialOnly whether no peer can dial us
 */
record LinkContext(
        Scheduler scheduler,
        Sockets sockets,
        Staging staging,
        LinkHost host,
        DialSettings dial,
        DialSlots slots,
        Predicate<Nid> allowed,
        int connsPerPeer,
        boolean dialOnly) {
    Nid nid() {
        return dial.self().nid();
    }

    long timeoutNanos() {
        return dial.timeoutNanos();
    }
}

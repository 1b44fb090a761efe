package io.jlnet.internal.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.loop.EventLoop;
import io.jlnet.internal.loop.Task;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what links say of their connections into the state of peers, and tells the listeners. */
public final class Liveness {
    private static final Logger LOG = LoggerFactory.getLogger(Liveness.class);

    private final List<PeerListener> listeners = new CopyOnWriteArrayList<>();
    private final PeerTable peers;
    private final EventLoop loop;

    public Liveness(PeerTable peers, EventLoop loop) {
        this.peers = peers;
        this.loop = loop;
    }

    /** Thread-safe. */
    public List<PeerListener> listeners() {
        return listeners;
    }

    /** Returns whether the peer has restarted. */
    public boolean up(Nid local, Nid remote, long incarnation) {
        PeerInterface peer = peers.get(remote);
        boolean restarted = peer.incarnation != null && peer.incarnation != incarnation;
        boolean wasUp = peer.isConnected() && !restarted;
        peer.incarnation = incarnation;
        peer.connectedFrom.add(local);
        if (restarted) {
            LOG.info("Peer {} has restarted", remote);
            forgetDiscovery(peer.peer);
            tell(listener -> listener.onRestart(remote));
        }
        if (!wasUp) {
            LOG.debug("Peer {} is up", remote);
            tell(listener -> listener.onUp(remote));
        }
        return restarted;
    }

    public void down(Nid local, Nid remote, Fault why) {
        PeerInterface peer = peers.get(remote);
        boolean news = peer.connectedFrom.remove(local) || peer.lastError == null;
        peer.lastError = why;
        forgetDiscovery(peer.peer);
        if (news && !peer.isConnected()) {
            // Our own shutdown is no news about the peer.
            if (why.reason() != Reason.SHUT_DOWN) {
                LOG.info("Peer {} is down: {}", remote, why.detail());
            }
            tell(listener -> listener.onDown(remote, why.toException(Stage.CONNECT, remote)));
        }
    }

    /** A local interface is gone, and all its connections with it. */
    public void downFrom(Nid local, Fault why) {
        for (Peer peer : peers.peers()) {
            peer.interfaces.stream()
                    .filter(each -> each.connectedFrom.contains(local))
                    .forEach(each -> down(local, each.nid, why));
        }
    }

    private static void forgetDiscovery(Peer peer) {
        peer.contacted = false;
        peer.pushedSequence = 0;
        peer.heardSequence = 0;
    }

    private void tell(Consumer<PeerListener> news) {
        for (PeerListener listener : listeners) {
            loop.callBack(new Task(() -> news.accept(listener)));
        }
    }
}

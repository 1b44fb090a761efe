package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Settings;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Derives the state of peers from their links' connection events, and tells the listeners. */
public final class Liveness {
    private static final Logger LOG = LoggerFactory.getLogger(Liveness.class);

    private final List<PeerListener> listeners = new CopyOnWriteArrayList<>();
    private final EventLoop loop;
    private final Settings settings;
    private final PeerLog log;

    public Liveness(EventLoop loop, Settings settings, PeerLog log) {
        this.loop = loop;
        this.settings = settings;
        this.log = log;
    }

    /** Thread-safe. */
    public List<PeerListener> listeners() {
        return listeners;
    }

    /** Returns whether the peer has restarted. */
    public boolean up(Path path, long incarnation) {
        PeerInterface remote = path.remote;
        Nid nid = remote.nid;
        boolean restarted = remote.incarnation != null && remote.incarnation != incarnation;
        boolean wasUp = remote.isConnected() && !restarted;
        remote.incarnation = incarnation;
        if (!path.isSetLow()
                && (!remote.peer.isMultiRail()
                        || remote.peer.paths().noneMatch(other -> other.grade() == Path.Grade.HEALTHY))) {
            // There is no healthy path to use instead, so this one need not recover by pings first.
            path.setHealth(Path.MAX_HEALTH);
        }
        path.connect();
        if (restarted) {
            log.info(LOG, "Peer {} has restarted", nid);
            remote.peer.forgetDiscovery();
            notifyListeners(listener -> listener.onRestart(nid));
        }
        if (!wasUp) {
            log.debug(LOG, "Peer {} is up", nid);
            notifyListeners(listener -> listener.onUp(nid));
        }
        return restarted;
    }

    public void down(Path path, Fault why) {
        PeerInterface remote = path.remote;
        Nid nid = remote.nid;
        boolean changed = path.connected || remote.lastError == null;
        path.connected = false;
        path.recoveryAsked = false;
        remote.lastError = why;
        recordFailure(path, why);
        if (!remote.peer.isConnected()) {
            remote.peer.forgetDiscovery();
        }
        if (changed && !remote.isConnected()) {
            // Our own shutdown says nothing about the peer, and a failover is logged separately.
            if (why.reason() != Reason.SHUT_DOWN && !remote.peer.isConnected()) {
                if (nid.isClient()) {
                    log.debug(LOG, "Client {} has left: {}", nid, why.detail());
                } else {
                    log.info(LOG, "Peer {} is down: {}", nid, why.detail());
                }
            }
            notifyListeners(listener -> listener.onDown(nid, why.toException(Stage.CONNECT, nid)));
        }
    }

    public void recordFailure(Path path, Fault why) {
        path.fail(why, loop.now(), settings.get(Setting.HEALTH_SENSITIVITY));
        path.peer().changed();
    }

    public void notifyListeners(Consumer<PeerListener> call) {
        for (PeerListener listener : listeners) {
            loop.callBack(Task.of(() -> {
                try {
                    call.accept(listener);
                } catch (RuntimeException | Error e) {
                    loop.report(e, listener);
                }
            }));
        }
    }
}

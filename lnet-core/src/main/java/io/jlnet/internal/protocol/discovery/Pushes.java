package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends this node's list of NIDs to peers, one version at a time. A kernel keeps whichever list it gets last, whatever
 * the sequence number, so a newer one must not be able to overtake an older.
 */
final class Pushes {
    private static final Logger LOG = LoggerFactory.getLogger(Pushes.class);

    /** A kernel acknowledges a push before it merges it, and in between it discards any longer one. */
    private static final long MERGE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Duration backgroundTimeout;

    /** The latest push to each NID, until the peer has had the time to merge it. */
    private final Map<Nid, Push> recent = new HashMap<>();

    private PingInfo own;

    /** The first sequence number whose list had all the NIDs that this node has now. */
    private int lastAddition;

    Pushes(Engine engine, Duration backgroundTimeout, PingInfo own) {
        this.engine = engine;
        this.backgroundTimeout = backgroundTimeout;
        this.own = own;
    }

    /** Replaces the list that later pushes carry. */
    void publish(PingInfo next, boolean hasAddition) {
        own = next;
        lastAddition = hasAddition ? next.sequence() : lastAddition;
    }

    /** If an older list is still in flight to the peer, the newest is sent after it. */
    void sendIfOutdated(Nid nid) {
        PeerInterface known = engine.peers.find(nid);
        if (known != null && known.peer().pushedSequence != own.sequence() && !mustWait(known.peer())) {
            send(
                    nid,
                    backgroundTimeout,
                    () -> {},
                    failure -> engine.guards.log.debug(LOG, "The push to {} failed: {}", nid, failure.getMessage()));
        }
    }

    private boolean mustWait(Peer peer) {
        return peer.interfaces().stream()
                .map(remote -> recent.get(remote.nid))
                .anyMatch(push -> push != null && push.holdsBack(own));
    }

    /** Sends at once. If it overtakes an older list, the newest is sent again when the older one completes. */
    void send(Nid nid, Duration timeout, Runnable onAck, Consumer<LnetException> onError) {
        Push push = new Push(engine.peers.get(nid), own);
        recent.put(nid, push);
        push.remote.peer().pushedSequence = own.sequence();
        Consumer<ByteBuffer> onStored = stored -> {
            push.onAck();
            onAck.run();
        };
        Consumer<LnetException> onFailure = failure -> {
            push.onFailure();
            onError.accept(failure);
        };
        new DiscoveryTransfer(engine, nid, Nid.ANY, timeout, own.encode(), onStored, onFailure).put();
    }

    private final class Push {
        final PeerInterface remote;
        private final Peer originalPeer;
        private final PingInfo list;
        private boolean acknowledged;

        Push(PeerInterface remote, PingInfo list) {
            this.remote = remote;
            this.originalPeer = remote.peer();
            this.list = list;
        }

        boolean holdsBack(PingInfo next) {
            return acknowledged
                    ? next.encode().remaining() > list.encode().remaining()
                    : next.sequence() != list.sequence();
        }

        void onAck() {
            acknowledged = true;
            if ((list.has(PingInfo.DISCOVERY) || isKnownAsClient()) && list.sequence() - lastAddition >= 0) {
                remote.peer().onPushAcknowledged();
            }
            engine.loop.schedule(new Timer(this::end), MERGE_NANOS);
            if (list.sequence() != own.sequence()) {
                remote.peer().pushedSequence = 0;
                sendNewer();
            }
        }

        /** See {@link PingInfo#from}. */
        private boolean isKnownAsClient() {
            return remote.peer()
                    .paths()
                    .anyMatch(path ->
                            path.local.nid.isClient() && path.local.link().knowsPorts(path.remote.nid));
        }

        void onFailure() {
            remote.peer().pushedSequence = 0;
            // The next message tries again.
            remote.peer().contacted = false;
            end();
        }

        private void end() {
            if (recent.remove(remote.nid, this)) {
                sendNewer();
            }
        }

        private void sendNewer() {
            if (list.sequence() != own.sequence() && !engine.isClosing()) {
                // The peer may have been merged into another since, or have dropped this NID.
                sendIfOutdated(
                        originalPeer.isGone() || originalPeer == remote.peer()
                                ? remote.nid
                                : originalPeer.primaryNid());
            }
        }
    }
}
